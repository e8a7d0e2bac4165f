import { expect } from 'chai';
import * as Group from '../../src/domain/chat/group.ts';
import * as Message from '../../src/domain/chat/message.ts';
import * as Seat from '../../src/domain/chat/seat.ts';
import { afterEveryStep, decider, event, expectRepeatsToEmitNothing } from '../support/decider.ts';

describe('a message', () => {
  const ids = { messageId: 'message', conversationId: 'talk', senderId: 'ann' };
  const draft = { ...ids, type: 'text', content: 'One', mediaIds: [] };
  const stream = Message.stream(ids.messageId);
  const given = decider(stream);
  const sent = event('MessageSent', draft);
  const send = (state) => Message.send(state, draft);
  const edit = (memberId, content) => (state) => Message.edit(state, memberId, content);
  const unsend = (memberId) => (state) => Message.unsend(state, memberId);

  it('needs text or a file', () => {
    given()
      .when((state) => Message.send(state, { ...draft, content: ' ' }))
      .refuses('VALIDATION_ERROR');
    given(sent).when(edit('ann', '')).refuses('VALIDATION_ERROR');
    given(event('MessageSent', { ...draft, mediaIds: ['file'] }))
      .when(edit('ann', ''))
      .emits(event('MessageEdited', { ...ids, content: '' }));
  });

  it("is its sender's alone to change", () => {
    given(sent).when(edit('bob', 'Two')).refuses('FORBIDDEN');
    given(sent).when(unsend('bob')).refuses('FORBIDDEN');
    given(sent).when(unsend('ann')).emits(event('MessageDeleted', ids));
  });

  it('is not brought back by a resend', () => {
    given(sent, event('MessageDeleted', ids)).when(send).emits();
  });

  it('emits nothing for a repeat', () => {
    expectRepeatsToEmitNothing(stream, [send, edit('ann', 'Two'), unsend('ann'), Message.discard]);
  });
});

describe('a read mark', () => {
  it('only moves forward', () => {
    const ids = { conversationId: 'talk', memberId: 'ann' };
    const given = decider(Seat.readStream(ids));
    const readTo = (sequence) => event('ConversationRead', { ...ids, sequence });
    given(readTo(5))
      .when((state) => Seat.read(state, ids, 3))
      .emits();
    given(readTo(5))
      .when((state) => Seat.read(state, ids, 6))
      .emits(readTo(6));
  });
});

describe('a group', () => {
  const by = (byId) => ({ conversationId: 'group', byId });
  const stream = Group.stream('group');
  const given = decider(stream);
  const created = event('GroupCreated', { ...by('ann'), name: 'Picnic', memberIds: ['bob', 'cat'] });
  const became = (memberId, role) => event('GroupRoleChanged', { ...by('ann'), memberId, role });
  const removed = (byId, memberId) => event('GroupMemberRemoved', { ...by(byId), memberId });
  const add =
    (byId, ...memberIds) =>
    (state) =>
      Group.add(state, by(byId), memberIds, 4);
  const remove = (byId, memberId) => (state) => Group.remove(state, by(byId), memberId);
  const assign = (byId, memberId, role) => (state) => Group.assign(state, by(byId), memberId, role);

  it('lists nobody twice, and has a limit', () => {
    given()
      .when((state) => Group.create(state, by('ann'), 'Picnic', ['bob', 'ann', 'cat', 'bob'], 3))
      .emits(created);
    given(created)
      .when(add('ann', 'bob', 'dan'))
      .emits(event('GroupMembersAdded', { ...by('ann'), memberIds: ['dan'] }));
    given(created)
      .when(add('ann', 'dan', 'eve'))
      .refuses('VALIDATION_ERROR');
  });

  it('lets a role act only on those below it', () => {
    given(created).when(add('bob', 'dan')).refuses('FORBIDDEN');
    given(created).when(remove('bob', 'cat')).refuses('FORBIDDEN');
    given(created, became('bob', 'Admin')).when(remove('bob', 'cat')).emits(removed('bob', 'cat'));
    given(created, became('bob', 'Admin')).when(remove('bob', 'ann')).refuses('FORBIDDEN');
    given(created, became('bob', 'Admin'))
      .when(assign('bob', 'cat', 'Admin'))
      .refuses('FORBIDDEN');
    given(created).when(add('dan', 'eve')).refuses('NOT_FOUND');
  });

  it('passes to an admin when its owner leaves, or else to its oldest member', () => {
    given(created, became('cat', 'Admin'))
      .when(remove('ann', 'ann'))
      .emits(removed('ann', 'ann'), became('cat', 'Owner'));
    given(created).when(remove('ann', 'ann')).emits(removed('ann', 'ann'), became('bob', 'Owner'));
  });

  it('has exactly one owner while it has members', () => {
    const names = ['ann', 'bob', 'cat'];
    const decisions = names.flatMap((actor) =>
      names.flatMap((other) => [
        add(actor, other),
        remove(actor, other),
        ...Group.ROLES.map((role) => assign(actor, other, role)),
      ]),
    );
    const started = { ...stream, initial: stream.evolve(stream.initial, created) };
    afterEveryStep(started, decisions, ({ roles }) =>
      expect([...roles.values()].filter((role) => role === 'Owner')).to.have.length(Math.min(roles.size, 1)),
    );
    expectRepeatsToEmitNothing(started, decisions);
  });
});
