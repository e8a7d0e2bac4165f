import type { Projection } from '../engine/projection.ts';
import { licensesProjection } from './projection.ts';

export const licenseProjections: Projection[] = [licensesProjection];
