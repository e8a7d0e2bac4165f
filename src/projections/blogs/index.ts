import type { Projection } from '../engine/projection.ts';
import { blogsProjection } from './projection.ts';

export const blogsProjections: Projection[] = [blogsProjection];
