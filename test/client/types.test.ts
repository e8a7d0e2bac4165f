import { spawnSync } from 'node:child_process';
import { expect } from 'chai';

describe("the client's types", () => {
  it('take what the server takes, and refuse what is wrong, under "tsc --strict"', () => {
    const { stdout, status } = spawnSync('npx', ['tsc', '-p', import.meta.dirname], { encoding: 'utf8' });
    expect(status, stdout).to.equal(0);
  }).timeout(180_000);
});
