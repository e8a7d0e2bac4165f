import type { Projection } from '../engine/projection.ts';
import { campaignsProjection } from './projection.ts';

export const campaignProjections: Projection[] = [campaignsProjection];
