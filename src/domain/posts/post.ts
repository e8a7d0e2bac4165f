import { z } from 'zod';
import { type Writing, writing } from '../moderation/targets.ts';
import { forbidden, found, invalid } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, itemKey } from '../schema.ts';

export const VISIBILITIES = ['Public', 'Friends', 'OnlyMe'] as const;
export type Visibility = (typeof VISIBILITIES)[number];
/** `Group` is for a post in a group, and for no other. Code that knows nothing of groups thus takes it for private. */
export const AUDIENCES = [...VISIBILITIES, 'Group'] as const;
export type Audience = (typeof AUDIENCES)[number];

export const stream = (postId: string): Aggregate<State, Event> => ({
  name: `post-${postId}`,
  initial: null,
  evolve,
  lastEventSuffices: true,
});

const post = { postId: id, authorId: id, sharedPostId: id.optional(), groupId: id.optional() };
const reach = {
  visibility: z.enum(AUDIENCES),
  mentionedIds: z.array(id),
  taggedIds: z.array(id),
  mediaIds: z.array(id),
};
/** `held`: for screening. `needsApproval`: by the moderators of its group. */
const holds = { held: z.boolean(), needsApproval: z.boolean().optional() };
const text = {
  fields: { caption: z.string(), hashtags: z.array(z.string()) },
  key: ({ postId, authorId }: Ids) => itemKey(postId, authorId),
};

type Ids = z.output<z.ZodObject<typeof post>>;
export type Content = z.output<z.ZodObject<typeof reach & typeof text.fields>>;

const forOthers = ({ postId, authorId, caption }: Ids & { caption?: string }): Writing =>
  writing('Post', postId, authorId, { caption });

export const events = {
  PostCreated: event({
    summary:
      'A member wrote a post, or shared the one in `sharedPostId`. If `held`, it awaits screening; if it `needsApproval`, the moderators of its group.',
    facts: { ...post, ...reach, ...holds },
    personal: text,
    forOthers,
  }),
  PostEdited: event({
    summary: 'The author changed a post. The event holds the whole new version.',
    facts: { ...post, ...reach, ...holds, removedMediaIds: z.array(id).optional() },
    personal: text,
    forOthers,
  }),
  PostDeleted: event({
    summary: 'A post was deleted, with its comments, reactions and saves.',
    facts: post,
    erases: ({ postId }) => [postId],
  }),
};
export type Event = EventOf<typeof events>;

export type State = { readonly ids: Ids; readonly content: Content } | null;

function evolve(_state: State, { type, data }: Event): State {
  if (type === 'PostDeleted') return null;
  const {
    postId,
    authorId,
    sharedPostId,
    groupId,
    held: _,
    needsApproval: ___,
    removedMediaIds: __,
    caption = '',
    hashtags = [],
    ...reach
  } = { removedMediaIds: [], ...data };
  return { ids: { postId, authorId, sharedPostId, groupId }, content: { ...reach, caption, hashtags } };
}

function requireNotEmpty({ sharedPostId }: Ids, { caption, mediaIds }: Content): void {
  if (sharedPostId || mediaIds.length > 0 || caption.trim() !== '') return;
  throw invalid('caption', 'A post needs a caption or a file.');
}

function requireFitting({ groupId }: Ids, { visibility }: Content): void {
  if ((visibility === 'Group') === Boolean(groupId)) return;
  throw groupId
    ? invalid('visibility', "A post in a group has the group's audience. Leave this out.")
    : invalid('visibility', 'Only a post that is written with a groupId can have the visibility Group.');
}

function requireAuthor(state: State, memberId: string): NonNullable<State> {
  const post = found(state, 'Post');
  if (post.ids.authorId !== memberId) throw forbidden('Only its author can change a post.');
  return post;
}

export function create(
  state: State,
  ids: Ids,
  content: Content,
  held = false,
  needsApproval = false,
): Event[] {
  requireNotEmpty(ids, content);
  requireFitting(ids, content);
  return state
    ? []
    : [{ type: 'PostCreated', data: { ...ids, ...content, held, ...(needsApproval && { needsApproval }) } }];
}

export function edit(
  state: State,
  memberId: string,
  changes: Partial<Content>,
  held = false,
  needsApproval = false,
): Event[] {
  const { ids, content } = requireAuthor(state, memberId);
  const edited = { ...content, ...changes };
  requireNotEmpty(ids, edited);
  requireFitting(ids, edited);
  if (JSON.stringify(edited) === JSON.stringify(content)) return [];
  const removed = content.mediaIds.filter((mediaId) => !edited.mediaIds.includes(mediaId));
  return [
    {
      type: 'PostEdited',
      data: {
        ...ids,
        ...edited,
        held,
        ...(needsApproval && { needsApproval }),
        ...(removed.length > 0 && { removedMediaIds: removed }),
      },
    },
  ];
}

export function remove(state: State, memberId: string): Event[] {
  return discard(requireAuthor(state, memberId));
}

/** Deletes a post on a moderator's behalf. */
export function discard(state: State): Event[] {
  return state ? [{ type: 'PostDeleted', data: state.ids }] : [];
}
