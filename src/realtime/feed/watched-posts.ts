import { z } from 'zod';
import type { Recorded } from '../../domain/events.ts';
import { memoize } from '../../platform/memoize.ts';
import type { View } from '../../projections/audience.ts';
import { findPostState } from '../../projections/feed/live-queries.ts';
import { findComment } from '../../projections/posts/comment-queries.ts';
import { visibleAmong } from '../../projections/posts/post-queries.ts';
import type { Services } from '../../services.ts';
import { Comment, presentComment } from '../../wire/comments.ts';
import type { ViewContext } from '../../wire/context.ts';
import { guids, id, timestamp } from '../../wire/fields.ts';
import { Poll } from '../../wire/polls.ts';
import { presentCounts, ReactionCounts } from '../../wire/reactions.ts';
import { Coalescer } from '../coalescer.ts';
import { type Delivery, type HubContext, type HubPart, hubPart, method } from '../hub.ts';
import { outgoing } from '../signalr/protocol.ts';
import { Watchers } from './watchers.ts';

const MOST_WATCHED = 100;
const COALESCED_MS = 200;

const events = {
  PostChanged: z.union([
    z.object({
      postId: id,
      isDeleted: z.literal(false),
      caption: z.string(),
      editedAt: timestamp.nullable(),
      reactions: ReactionCounts,
      commentsCount: z.int(),
      sharesCount: z.int(),
      poll: Poll.nullable(),
    }),
    z.object({
      postId: id,
      isDeleted: z.literal(true).meta({ description: "Or out of the caller's sight." }),
    }),
  ]),
  CommentAdded: Comment,
};

type Context = HubContext<typeof events>;
type Change = 'counts' | 'post';

const watchersOn = memoize((_services: Services) => new Watchers());
const changesOn = memoize((_services: Services) => new Coalescer<Change>(COALESCED_MS));

/** Each watcher is told as far as they may see at that moment. */
function tellWatchers<Name extends keyof typeof events>(
  { services, contextFor }: Context,
  postId: string,
  name: Name,
  newsFor: (theirs: ViewContext) => Promise<z.output<(typeof events)[Name]> | undefined>,
): Promise<Delivery[]> {
  return Promise.all(
    watchersOn(services)
      .of(postId)
      .map(async (connection) => {
        const news = await newsFor(contextFor(connection.caller.id));
        return () => news && connection.send(outgoing.event(name, news));
      }),
  );
}

async function stateOf(view: View, postId: string): Promise<z.output<typeof events.PostChanged>> {
  const [post] = await findPostState(view, { id: postId });
  if (!post) return { postId, isDeleted: true };
  const { caption, editedAt, commentsCount, sharesCount, poll } = post;
  return {
    postId,
    isDeleted: false,
    caption,
    editedAt,
    reactions: presentCounts(post),
    commentsCount,
    sharesCount,
    poll,
  };
}

async function changed(
  context: Context,
  postId: string | null | undefined,
  change: Change,
): Promise<Delivery[]> {
  if (!postId || !watchersOn(context.services).has(postId)) return [];
  const changes = await changesOn(context.services).gather(postId, change);
  if (changes.length === 0) return [];
  return tellWatchers<'PostChanged'>(context, postId, 'PostChanged', async ({ view }) => {
    const state = await stateOf(view, postId);
    // One who has lost sight of a post must not learn when others respond to it.
    return !state.isDeleted || changes.includes('post') ? state : undefined;
  });
}

const reacted = async (
  { data }: Recorded<'ReactionAdded' | 'ReactionRemoved'>,
  context: Context,
): Promise<Delivery[]> => (data.commentId ? [] : changed(context, data.postId, 'counts'));

function commented(context: Context, postId: string, commentId: string): Promise<Delivery[]> {
  return tellWatchers(context, postId, 'CommentAdded', async (theirs) => {
    const comment = await findComment(theirs.view, commentId);
    return comment && presentComment(theirs, comment);
  });
}

const both = async (...news: Promise<Delivery[]>[]): Promise<Delivery[]> => (await Promise.all(news)).flat();

export const watchedPosts: HubPart = hubPart({
  events,
  methods: {
    WatchPosts: method({
      summary:
        'Names up to 100 posts whose changes and comments this connection wants, in place of any named before. Gives each as it stands.',
      args: () => z.object({ ids: guids(MOST_WATCHED) }),
      result: z.array(events.PostChanged),
      async handle({ args, view, command, connection }) {
        const visibleIds = (await visibleAmong(view, args)).map(({ id }) => id);
        if (connection.isOpen) watchersOn(command.services).set(connection, visibleIds);
        // They are read once they are watched, so that no change falls between the two.
        return Promise.all(args.ids.map((postId) => stateOf(view, postId)));
      },
    }),
  },
  on: {
    ReactionAdded: reacted,
    ReactionRemoved: reacted,
    CommentAdded: ({ data: { postId, commentId } }, context) =>
      both(commented(context, postId, commentId), changed(context, postId, 'counts')),
    VoteCast: ({ data }, context) => changed(context, data.postId, 'counts'),
    CommentDeleted: ({ data }, context) => changed(context, data.postId, 'counts'),
    PostCreated: ({ data }, context) => changed(context, data.sharedPostId, 'counts'),
    PostEdited: ({ data }, context) => changed(context, data.postId, 'post'),
    PostDeleted: ({ data }, context) =>
      both(changed(context, data.postId, 'post'), changed(context, data.sharedPostId, 'counts')),
    GroupPostApproved: ({ data }, context) => changed(context, data.itemId, 'post'),
    ItemScreened: ({ data }, context) => changed(context, data.targetId, 'post'),
    ModeratorActed: ({ data }, context) => changed(context, data.targetId, 'post'),
  },
  orderedWithin: ({ id, data }) => ('postId' in data ? data.postId : id),
  disconnected: async (connection, { services }) => watchersOn(services).set(connection, []),
});
