import { createServer } from 'node:http';
import { serve } from '../support/loopback.ts';
import { startExpo, startPushService } from '../support/push.ts';
import { useService } from '../support/service.ts';

/**
 * A service that can call out only to servers of the test's own: mail goes to files, and there is no
 * sign-in provider and no assistant. `outwardValue` gives the one value that a field may have if it takes an
 * address or a token for an outside service, and undefined for any other field.
 */
export function useFencedService(options) {
  const servers = {};
  const service = useService(async () => {
    servers.web = await startPushService();
    servers.expo = await startExpo();
    servers.plain = await serve(createServer(), () => ({ json: {} }));
    return {
      OUTBOUND_ALLOW_PRIVATE: 'true',
      OUTBOUND_CA: servers.web.ca,
      EXPO_BASE_URL: servers.expo.baseUrl,
      RATE_LIMIT_HUB: '1000000',
    };
  }, options);
  after(() => Promise.all(Object.values(servers).map((server) => server.stop())));

  let devices;
  function outwardValue({ path }, name, { format } = {}) {
    devices ??= {
      ...servers.web.subscribe(service.services.push.browser.publicKey).subscription,
      token: servers.expo.install().token,
    };
    if (/push/i.test(path) && Object.hasOwn(devices, name)) return devices[name];
    const takesAddress = format === 'uri' || /url|uri$|endpoint|website|link|host|domain/i.test(name);
    return takesAddress ? `http://127.0.0.1:${servers.plain.port}/` : undefined;
  }

  return { service, outwardValue };
}
