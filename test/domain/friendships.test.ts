import { expect } from 'chai';
import * as FriendshipIds from '../../src/domain/friendships/ids.ts';
import * as Relationship from '../../src/domain/friendships/relationship.ts';
import { afterEveryStep, decider, event, expectRepeatsToEmitNothing } from '../support/decider.ts';

const byA = { memberId: 'a', otherId: 'b' };
const byB = { memberId: 'b', otherId: 'a' };
const stream = Relationship.stream(byA);
const given = decider(stream);

const request = (pair, id) => (state) => Relationship.request(state, pair, id, 'Hi');
const answer = (pair, id, reply) => (state) => Relationship.answer(state, pair, id, reply);
const cancel = (pair, id) => (state) => Relationship.cancel(state, pair, id);
const byPair = (decide) => (pair) => (state) => decide(state, pair);
const unfriend = byPair(Relationship.unfriend);
const follow = byPair(Relationship.follow);
const unfollow = byPair(Relationship.unfollow);
const block = byPair(Relationship.block);
const unblock = byPair(Relationship.unblock);

const asked = event('FriendRequestSent', { ...byA, friendshipId: 1, message: 'Hi' });
const accepted = event('FriendRequestAccepted', { ...byB, friendshipId: 1 });
const declined = event('FriendRequestDeclined', { ...byB, friendshipId: 1 });
const blocked = event('MemberBlocked', byA);

describe('a relationship', () => {
  it('has one stream, whichever member acts', () => {
    expect(Relationship.stream(byB).name).to.equal(stream.name);
  });

  it('starts with one request', () => {
    given().when(request(byA, 1)).emits(asked);
    given(asked).when(request(byA, 2)).refuses('CONFLICT');
    given(asked, accepted).when(request(byB, 2)).refuses('CONFLICT');
  });

  it('takes a crossing request as acceptance of the first', () => {
    given(asked).when(request(byB, 2)).emits(accepted);
  });

  it('lets the recipient answer and the sender cancel, and not the other way round', () => {
    given(asked)
      .when(answer(byB, 1, 'accept'))
      .emits(accepted);
    given(asked)
      .when(answer(byB, 1, 'decline'))
      .emits(declined);
    given(asked)
      .when(cancel(byA, 1))
      .emits(event('FriendRequestCancelled', { ...byA, friendshipId: 1, isAutomatic: false }));
    given(asked)
      .when(answer(byA, 1, 'accept'))
      .refuses('FORBIDDEN');
    given(asked).when(cancel(byB, 1)).refuses('FORBIDDEN');
  });

  it('does not let the number of an old request answer a new one', () => {
    const askedAgain = event('FriendRequestSent', { ...byA, friendshipId: 2 });
    given(asked, declined, askedAgain)
      .when(answer(byB, 1, 'accept'))
      .refuses('CONFLICT');
  });

  it('ends only a friendship that exists', () => {
    given(asked, accepted)
      .when(unfriend(byA))
      .emits(event('FriendshipEnded', { ...byA, friendshipId: 1, isAutomatic: false }));
    given(asked).when(unfriend(byA)).refuses('CONFLICT');
  });

  it('keeps the two directions of following apart', () => {
    const followed = event('MemberFollowed', byA);
    given(followed).when(follow(byB)).emits(event('MemberFollowed', byB));
    given(followed).when(unfollow(byB)).emits();
    given(followed)
      .when(unfollow(byA))
      .emits(event('MemberUnfollowed', { ...byA, isAutomatic: false }));
  });

  it('records a block before all that it ends', () => {
    given(asked, accepted, event('MemberFollowed', byB))
      .when(block(byA))
      .emits(
        blocked,
        event('FriendshipEnded', { ...byA, friendshipId: 1, isAutomatic: true }),
        event('MemberUnfollowed', { ...byB, isAutomatic: true }),
      );
  });

  it('lets only the blocker lift a block', () => {
    given(blocked).when(unblock(byA)).emits(event('MemberUnblocked', byA));
    given(blocked).when(unblock(byB)).refuses('NOT_FOUND');
    given().when(unblock(byA)).refuses('CONFLICT');
  });

  const decisions = [byA, byB].flatMap((pair) => [
    ...[1, 2].flatMap((id) => [
      request(pair, id),
      answer(pair, id, 'accept'),
      answer(pair, id, 'decline'),
      cancel(pair, id),
    ]),
    ...[unfriend, follow, unfollow, block, unblock].map((decide) => decide(pair)),
  ]);

  it('emits nothing for a repeated command', () => expectRepeatsToEmitNothing(stream, decisions));

  it('never holds a tie beside a block', () => {
    afterEveryStep(stream, decisions, ({ blockers, ...ties }) => {
      if (blockers.length > 0) expect(ties).to.deep.equal({ friendship: null, followers: [] });
    });
  });
});

describe('friendship numbers', () => {
  it('are reserved in blocks that follow each other', () => {
    const reserved = (first, last) => event('FriendshipIdsReserved', { first, last });
    const given = decider(FriendshipIds.stream());
    given().when(FriendshipIds.reserve).emits(reserved(1, 1000));
    given(reserved(1, 1000)).when(FriendshipIds.reserve).emits(reserved(1001, 2000));
  });
});
