import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import { startNode } from '../support/cli.ts';
import { scratchFolder } from '../support/postgres.ts';
import { useService } from '../support/service.ts';
import { programOn } from './manual.ts';

describe("the manual's first session", () => {
  const kith = useService();

  it('runs, and prints what its comments say', async () => {
    const page = await readFile(new URL('../../docs/clients/first-session.md', import.meta.url), 'utf8');
    const { program, promised } = programOn(page);
    const file = join(await scratchFolder(), 'session.mjs');
    await writeFile(
      file,
      program
        .replace('kith/client', import.meta.resolve('../../src/client/index.ts'))
        .replace('@microsoft/signalr', import.meta.resolve('@microsoft/signalr')),
    );
    const { code, stdout, stderr } = await startNode([file], { env: { KITH_URL: kith.url } }).finished;
    expect(code, stderr).to.equal(0);
    expect(promised).to.have.length.above(3);
    expect(stdout.trim().split('\n')).to.deep.equal(promised);
  });
});
