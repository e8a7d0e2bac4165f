import type { Projection } from '../engine/projection.ts';
import { moderationHandlers } from '../moderation/columns.ts';
import { nameHandlers, readNames } from './names.ts';
import { postTags, searchBlogs, searchMembers, searchPosts, searchSerials } from './tables.ts';
import { textHandlers } from './texts.ts';

/** Indexes everything, whoever may see it: the audience rule is applied when it is read. */
export const searchProjection: Projection = {
  name: 'search',
  version: 2,
  tables: [searchPosts, searchBlogs, searchSerials, searchMembers, postTags],
  on: async (events, tx) => [
    moderationHandlers({ Post: searchPosts }),
    await textHandlers(events, tx),
    nameHandlers(await readNames(events, tx)),
  ],
};
