import { catalogue } from '../schema.ts';
import * as hiddenPost from './hidden-post.ts';
import * as member from './member.ts';
import * as words from './words.ts';

export const events = catalogue([member.events, words.events, hiddenPost.events]);
