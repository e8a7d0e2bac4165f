import * as blog from './blog.ts';
import * as comment from './comment.ts';
import * as slug from './slug.ts';

export const events = { ...blog.events, ...slug.events, ...comment.events };
