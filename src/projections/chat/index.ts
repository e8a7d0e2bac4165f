import type { Projection } from '../engine/projection.ts';

export const chatProjections: Projection[] = [];
