export { events } from './license.ts';
