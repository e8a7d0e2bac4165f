import { z } from 'zod';
import { type EventOf, event, id } from '../schema.ts';

// Choices about a post that are no part of its text, and so make no new version of it.
// Comments and blocks change them too, so they are decided on the read models, each in turn on its stream.

export const WHO_CAN_COMMENT = ['Everyone', 'Friends', 'Nobody'] as const;
export type WhoCanComment = (typeof WHO_CAN_COMMENT)[number];

export const commentingStream = (postId: string): string => `commenting-${postId}`;
export const tagStream = ({ postId, memberId }: Ids): string => `tag-${postId}_${memberId}`;
export const subscriptionStream = ({ postId, memberId }: Ids): string => `subscription-${postId}_${memberId}`;

const ids = { postId: id, memberId: id };
export type Ids = z.output<z.ZodObject<typeof ids>>;

export const events = {
  PostCommentingChanged: event({
    summary: 'The author chose who may comment on a post.',
    facts: { postId: id, whoCanComment: z.enum(WHO_CAN_COMMENT) },
  }),
  PostTagRemoved: event({ summary: "A member's tag was taken off a post, for good.", facts: ids }),
  PostSubscribed: event({ summary: "A member asked for news of a post's comments.", facts: ids }),
  PostUnsubscribed: event({ summary: "A member asked for no more news of a post's comments.", facts: ids }),
};
export type Event = EventOf<typeof events>;

export function limitComments(current: WhoCanComment, postId: string, whoCanComment = current): Event[] {
  return current === whoCanComment
    ? []
    : [{ type: 'PostCommentingChanged', data: { postId, whoCanComment } }];
}

export function subscribe(isSubscribed: boolean, ids: Ids, wanted: boolean): Event[] {
  return isSubscribed === wanted ? [] : [{ type: wanted ? 'PostSubscribed' : 'PostUnsubscribed', data: ids }];
}
