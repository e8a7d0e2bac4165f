// Bundles each app into dist/web/. With --watch, it does so again whenever a source changes.
import { build, context } from 'esbuild';

/** Each app, with the entry points that it has beside the usual ones. */
const APPS = { app: ['app/push-worker.js'], console: [] };

for (const [app, more] of Object.entries(APPS)) {
  const options = {
    absWorkingDir: import.meta.dirname,
    entryPoints: [`${app}/index.html`, `${app}/main.tsx`, 'shared/icon.svg', ...more],
    entryNames: '[name]',
    outdir: `../dist/web/${app}`,
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    format: 'esm',
    target: ['chrome111', 'firefox121', 'safari16.4'],
    minify: true,
    logLevel: 'warning',
  };
  if (process.argv.includes('--watch')) await (await context(options)).watch();
  else await build(options);
}
