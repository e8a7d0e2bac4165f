import type { Projection } from '../engine/projection.ts';

export const assistantProjections: Projection[] = [];
