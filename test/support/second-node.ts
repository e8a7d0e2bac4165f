import { startKith } from '../../src/app.ts';
import { publicUrl, readSettings } from '../../src/platform/settings.ts';
import { Client } from './client.ts';
import { silentLogger } from './postgres.ts';

/** Runs `work` while another node works on the same stores. `via(member)` is that member's client for it. */
export async function withSecondNode(service, work, roles = ['api']) {
  const settings = readSettings({ ...service.env, PORT: '0' });
  const node = await startKith({ settings, logger: silentLogger, roles, clock: service.clock });
  const url = publicUrl(node.services.settings);
  try {
    return await work(({ id, token }) => new Client(() => url, { id, token }), node.services);
  } finally {
    await node.stop();
  }
}
