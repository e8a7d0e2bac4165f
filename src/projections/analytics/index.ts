import type { Projection } from '../engine/projection.ts';
import { analyticsProjection } from './projection.ts';

export const analyticsProjections: Projection[] = [analyticsProjection];
