/** A room may import itself and what is listed for it, and nothing else under src. */
const room = (name, ...allowed) => ({
  name: `${name}-imports`,
  severity: 'error',
  from: { path: `^src/${name}/` },
  to: { path: '^src/', pathNot: [`^src/${name}/`, ...allowed.map((path) => `^src/${path}`)] },
});

const queries = 'projections/(.*queries|.*audience|paging)\\.ts$';
const upkeep =
  'projections/(core-progress|feed/changes|tracks|engine/(rebuild|status|verify|exclusion))\\.ts$';
const asApi = ['domain/', 'commands/', 'platform/', queries];

module.exports = {
  forbidden: [
    room('domain'),
    room('platform'),
    room('eventstore', 'domain/', 'platform/'),
    room('projections', 'domain/', 'eventstore/', 'platform/'),
    room('backup', 'domain/', 'eventstore/', 'platform/'),
    room('commands', 'backup/', 'domain/', 'eventstore/', 'platform/', queries, upkeep),
    room('api', ...asApi),
    room('realtime', ...asApi, 'api/shapes/', 'api/http/'),
    room('jobs', ...asApi, 'eventstore/', upkeep),
    {
      name: 'domain-is-pure',
      severity: 'error',
      from: { path: '^src/domain/' },
      to: { pathNot: ['^src/domain/', 'node_modules/(zod|twitter-text|unicode-segmenter|obscenity)/'] },
    },
    {
      name: 'client-runs-anywhere',
      severity: 'error',
      from: { path: '^src/client/' },
      to: { pathNot: ['^src/client/', 'node_modules/openapi-fetch/'] },
    },
    {
      name: 'one-eventstoredb-adapter',
      severity: 'error',
      from: { pathNot: '^src/eventstore/eventstoredb/' },
      to: { path: 'node_modules/@eventstore/' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'all-resolved', severity: 'error', from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
    },
  },
};
