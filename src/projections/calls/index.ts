import type { Projection } from '../engine/projection.ts';
import { callsProjection } from './projection.ts';

export const callsProjections: Projection[] = [callsProjection];
