import { z } from 'zod';
import {
  answerFriendRequest,
  block,
  cancelFriendRequest,
  sendFriendRequest,
  unblock,
  unfriend,
} from '../../commands/friendships/relationships.ts';
import { setApart } from '../../operations/admission.ts';
import { requireMember } from '../../projections/accounts/queries.ts';
import {
  listBlocked,
  listFriends,
  listFriendsOf,
  listMutualFriends,
  listRequests,
  type RequestRow,
  searchFriends,
} from '../../projections/friendships/queries.ts';
import {
  RELATIONSHIP_STATUSES,
  requireRelationship,
} from '../../projections/friendships/standing-queries.ts';
import { listSuggestions } from '../../projections/friendships/suggestion-queries.ts';
import {
  FriendItem,
  PEOPLE_ORDER,
  presentPerson,
  presentUser,
  Relationship,
  standingFields,
  UserSummary,
} from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { guid, text, timestamp, wholeNumber } from '../../wire/fields.ts';
import { list, page } from '../http/lists.ts';
import { created, createdOrRepeated, done, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { FriendSuggestion, presentSuggestion } from '../search/shapes.ts';

const status = z.enum(RELATIONSHIP_STATUSES);
const RequestResult = z.object({ friendshipId: z.int(), status }).meta({ id: 'FriendRequestResult' });
const whichRequest = z.object({ friendshipId: wholeNumber(1) });

const FriendRequest = z
  .object({
    friendshipId: z.int(),
    fromUser: UserSummary,
    toUser: UserSummary,
    message: z.string().nullable(),
    createdAt: timestamp,
    ...standingFields,
  })
  .meta({ id: 'FriendRequest' });

function presentRequest(context: ViewContext, request: RequestRow): z.output<typeof FriendRequest> {
  return {
    friendshipId: request.id,
    fromUser: presentUser(context, request.from),
    toUser: presentUser(context, request.to),
    message: request.message,
    createdAt: request.created_at,
    relationship: request.relationship,
    mutualFriendsCount: request.mutualFriendsCount,
  };
}

export const friendshipRoutes: Route[] = [
  route('GET /api/Friendship/friends', {
    summary: "The caller's friends",
    access: 'User',
    aliases: ['GET /api/friends'],
    reply: page(FriendItem, { ...PEOPLE_ORDER, message: 'Your friends.' }),
    handle: (call) => presentEach(call, presentPerson, listFriends(call.view, call.paging)),
  }),

  route('GET /api/Friendship/users/{userId}/friends', {
    summary: "A member's friends",
    description:
      '403 if their `whoCanSeeFriends` leaves the caller out, which a profile tells by `canSeeFriends`.',
    access: 'User',
    reply: page(FriendItem, PEOPLE_ORDER),
    async handle(call) {
      await requireMember(call.view, call.params.userId);
      return presentEach(call, presentPerson, listFriendsOf(call.view, call.params.userId, call.paging));
    },
  }),

  route('GET /api/friends/search', {
    summary: "Search the caller's friends by name",
    access: 'User',
    query: { q: text(100).trim().default('') },
    reply: page(FriendItem, PEOPLE_ORDER),
    handle: (call) => presentEach(call, presentPerson, searchFriends(call.view, call.query.q, call.paging)),
  }),

  route('POST /api/Friendship/send-request', {
    summary: 'Ask to be friends',
    description: 'If the other has asked already, the two become friends.',
    access: 'User',
    body: z.object({ toUserId: guid, message: text(500).optional() }),
    reply: created(RequestResult),
    handle: ({ command, body }) => sendFriendRequest(command, body.toUserId, body.message),
  }),

  route('POST /api/Friendship/accept-request', {
    summary: 'Accept a request',
    access: 'User',
    body: whichRequest,
    reply: ok(RequestResult),
    handle: ({ command, body }) => answerFriendRequest(command, body.friendshipId, 'accept'),
  }),

  route('POST /api/Friendship/decline-request', {
    summary: 'Decline a request',
    access: 'User',
    body: whichRequest,
    reply: ok(RequestResult),
    handle: ({ command, body }) => answerFriendRequest(command, body.friendshipId, 'decline'),
  }),

  route('POST /api/Friendship/cancel-request', {
    summary: 'Withdraw a request',
    access: 'User',
    body: whichRequest,
    reply: ok(RequestResult),
    handle: ({ command, body }) => cancelFriendRequest(command, body.friendshipId),
  }),

  route('POST /api/Friendship/unfriend', {
    summary: 'End a friendship',
    access: 'User',
    rateLimit: setApart('block'),
    body: z.object({ userId2: guid }),
    reply: done('You are no longer friends.'),
    handle: ({ command, body }) => unfriend(command, body.userId2),
  }),

  route('GET /api/Friendship/pending-requests', {
    summary: "Requests that await the caller's answer",
    access: 'User',
    reply: page(FriendRequest),
    handle: (call) => presentEach(call, presentRequest, listRequests(call.view, 'to_id', call.paging)),
  }),

  route('GET /api/Friendship/sent-requests', {
    summary: "The caller's requests that await an answer",
    access: 'User',
    reply: page(FriendRequest),
    handle: (call) => presentEach(call, presentRequest, listRequests(call.view, 'from_id', call.paging)),
  }),

  route('GET /api/Friendship/mutual-friends', {
    summary: 'Friends that the caller shares with a member',
    access: 'User',
    query: { userId2: guid },
    reply: list(FriendItem, { ...PEOPLE_ORDER, size: 10 }),
    async handle(call) {
      await requireMember(call.view, call.query.userId2);
      return presentEach(call, presentPerson, listMutualFriends(call.view, call.query.userId2, call.paging));
    },
  }),

  route('GET /api/Friendship/suggestions', {
    summary: 'People the caller may know',
    access: 'User',
    reply: list(FriendSuggestion, { sortBy: ['relevance'] }),
    handle: (call) => presentEach(call, presentSuggestion, listSuggestions(call.view, call.paging)),
  }),

  route('GET /api/Friendship/relationship-status', {
    summary: 'How the caller stands with a member',
    access: 'User',
    query: { userId2: guid },
    reply: ok(Relationship),
    handle: ({ view, query }) => requireRelationship(view, query.userId2),
  }),

  route('POST /api/Friendship/block', {
    summary: 'Block a member',
    description: 'Ends friendship, requests and follows both ways, and hides each from the other.',
    access: 'User',
    rateLimit: setApart('block'),
    body: z.object({ toUserId: guid }),
    reply: createdOrRepeated(z.object({ status })),
    handle: async ({ command, body }) => ({
      isNew: await block(command, body.toUserId),
      data: { status: 'Blocked' as const },
    }),
  }),

  route('POST /api/Friendship/unblock', {
    summary: 'Lift a block',
    access: 'User',
    body: z.object({ toUserId: guid }),
    reply: done('The block is lifted.'),
    handle: ({ command, body }) => unblock(command, body.toUserId),
  }),

  route('GET /api/Friendship/blocked', {
    summary: 'Members the caller has blocked',
    access: 'User',
    reply: page(FriendItem),
    handle: (call) => presentEach(call, presentPerson, listBlocked(call.view, call.paging)),
  }),
];
