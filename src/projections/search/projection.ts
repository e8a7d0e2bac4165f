import type { Projection } from '../engine/projection.ts';
import { nameHandlers, readNames } from './names.ts';
import { postTags, searchBlogs, searchMembers, searchPosts, searchSerials } from './tables.ts';
import { readSerials, textHandlers } from './texts.ts';

/** Indexes everything, whoever may see it: the audience rule is applied when it is read. */
export const searchProjection: Projection = {
  name: 'search',
  version: 1,
  tables: [searchPosts, searchBlogs, searchSerials, searchMembers, postTags],
  async on(events, tx) {
    const texts = textHandlers(await readSerials(events, tx));
    const names = nameHandlers(await readNames(events, tx));
    return {
      ...texts,
      ...names,
      MemberDataPurged(event, rows) {
        for (const handlers of [texts, names]) handlers.MemberDataPurged?.(event, rows);
      },
    };
  },
};
