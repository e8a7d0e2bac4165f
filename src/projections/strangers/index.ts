import type { Projection } from '../engine/projection.ts';
import { strangersProjection } from './projection.ts';

export const strangersProjections: Projection[] = [strangersProjection];
