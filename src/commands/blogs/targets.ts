import type { Targets } from '../moderation-target.ts';

export const blogTargets: Targets = {};
