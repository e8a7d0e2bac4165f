import { expect } from 'chai';
import { verify } from '../../src/projections/engine/verify.ts';
import { groups as allGroups } from '../../src/projections/index.ts';

/**
 * Live equals rebuilt, at batch sizes 1, 7 and 1,000. With `eachAlone` every projection is also replayed
 * without the others, which catches one that reaches into their tables.
 */
export async function expectRebuildable(services, groups = allGroups, { eachAlone = false } = {}) {
  async function expectSame(batchSize, names) {
    const differences = (await verify(services, groups, { batchSize, names })).flatMap(
      (group) => group.differences,
    );
    const said = `live and rebuilt at batch size ${batchSize}: ${JSON.stringify(differences[0])}`;
    expect(differences, said).to.deep.equal([]);
  }

  async function expectEachSame() {
    for (const { name } of groups.flatMap(({ projections }) => projections)) await expectSame(1000, [name]);
  }

  const checks = [expectSame(1), expectSame(7), eachAlone ? expectEachSame() : expectSame(1000)];
  await Promise.allSettled(checks);
  await Promise.all(checks);
}
