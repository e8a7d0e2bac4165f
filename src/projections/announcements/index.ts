import type { Projection } from '../engine/projection.ts';
import { announcementsProjection } from './projection.ts';

export const announcementProjections: Projection[] = [announcementsProjection];
