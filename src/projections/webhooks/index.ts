import type { Projection } from '../engine/projection.ts';

export const webhookProjections: Projection[] = [];
