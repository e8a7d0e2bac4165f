import type { Projection } from '../engine/projection.ts';
import { assistantProjection } from './projection.ts';

export const assistantProjections: Projection[] = [assistantProjection];
