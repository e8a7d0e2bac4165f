// Bundles each app into dist/web/. With --watch, it does so again whenever a source changes.
import { build, context } from 'esbuild';

const APPS = ['console'];

const options = {
  absWorkingDir: import.meta.dirname,
  entryPoints: APPS.flatMap((app) => [
    { in: `${app}/index.html`, out: `${app}/index` },
    { in: `${app}/main.tsx`, out: `${app}/main` },
    { in: 'shared/icon.svg', out: `${app}/icon` },
  ]),
  outdir: '../dist/web',
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  format: 'esm',
  target: ['chrome111', 'firefox121', 'safari16.4'],
  minify: true,
  logLevel: 'warning',
};

if (process.argv.includes('--watch')) await (await context(options)).watch();
else await build(options);
