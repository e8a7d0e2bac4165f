import type { Projection } from '../engine/projection.ts';
import { webhooksProjection } from './projection.ts';

export const webhookProjections: Projection[] = [webhooksProjection];
