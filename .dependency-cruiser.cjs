/** A layer may import itself and what is listed for it, and nothing else under src. */
const layer = (name, ...allowed) => ({
  name: `${name}-imports`,
  severity: 'error',
  from: { path: `^src/${name}/` },
  to: { path: '^src/', pathNot: [`^src/${name}/`, ...allowed.map((path) => `^src/${path}`)] },
});

const queries = 'projections/(.*queries|.*audience|paging|.*/tables|engine/table)\\.ts$';
const maintenance = 'projections/(index|engine/(core-progress|rebuild|status|verify|exclusion))\\.ts$';
const common = ['domain/', 'platform/', 'services\\.ts$', queries];
const stores = ['eventstore/', 'vault/', maintenance];
const asApi = [...common, 'commands/', 'operations/', 'wire/'];

module.exports = {
  forbidden: [
    layer('domain'),
    layer('platform'),
    layer('vault', 'domain/', 'platform/'),
    layer('eventstore', 'domain/', 'platform/', 'vault/'),
    layer('projections', 'domain/', 'eventstore/', 'vault/', 'platform/'),
    layer('operations', ...common, ...stores, 'commands/engine/command\\.ts$'),
    layer('commands', ...common, ...stores, 'operations/'),
    layer('wire', ...common),
    layer('api', ...asApi),
    layer('realtime', ...asApi),
    layer('jobs', ...asApi, ...stores),
    {
      name: 'only-commands-and-jobs-append',
      severity: 'error',
      from: { path: '^src/(api|realtime)/' },
      to: { path: '^src/commands/engine/execute\\.ts$' },
    },
    {
      name: 'domain-is-pure',
      severity: 'error',
      from: { path: '^src/domain/' },
      to: {
        pathNot: [
          '^src/domain/',
          'node_modules/(zod|uuid|twitter-text|unicode-segmenter|unicode-case-folding|unhomoglyph|obscenity|stemmer)/',
        ],
      },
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
