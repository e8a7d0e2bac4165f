import { catalogue } from '../schema.ts';
import * as blog from './blog.ts';
import * as comment from './comment.ts';
import * as slug from './slug.ts';

export const events = catalogue([blog.events, slug.events, comment.events]);
