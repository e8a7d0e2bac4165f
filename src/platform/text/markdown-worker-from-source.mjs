// A thread does not inherit the TypeScript loader. The compiled program has no need of this file.
import { register } from 'tsx/esm/api';

register();
await import('./markdown-worker.ts');
