import { expect } from 'chai';
import * as Group from '../../src/domain/groups/group.ts';
import * as Membership from '../../src/domain/groups/membership.ts';
import * as Moderation from '../../src/domain/groups/moderation.ts';
import { afterEveryStep, decider, event, expectRepeatsToEmitNothing } from '../support/decider.ts';

describe('a group', () => {
  const given = decider(Group.stream('chess'));
  const act = { groupId: 'chess', byId: 'ann' };
  const texts = { name: 'Chess', description: 'We play', rules: 'Be kind' };
  const setup = { ...texts, privacy: 'Private', postsNeedApproval: false, coverId: 'board' };
  const created = event('CommunityGroupCreated', { ...act, ...setup });
  const deleted = event('CommunityGroupDeleted', { groupId: 'chess' });
  const change = (changes) => (state) => Group.change(state, act, changes);

  it('is created once, and deleted once', () => {
    const create = (state) => Group.create(state, act, setup);
    const discard = (state) => Group.discard(state, 'chess');
    given().when(create).emits(created);
    given(created).when(create).emits();
    given(created).when(discard).emits(deleted);
    given(created, deleted).when(discard).emits();
    given(created, deleted)
      .when(change({ name: 'Go' }))
      .refuses('NOT_FOUND');
  });

  it('records only what changed, with all three texts if one did', () => {
    given(created).when(change(setup)).emits();
    given(created)
      .when(change({ rules: '', postsNeedApproval: true, coverId: null }))
      .emits(
        event('CommunityGroupDescribed', { ...act, ...texts, rules: '' }),
        event('CommunityGroupApprovalSet', { ...act, postsNeedApproval: true }),
        event('CommunityGroupCoverChanged', { ...act, coverId: undefined, replaces: 'board' }),
      );
  });

  it('can be narrowed, and never widened', () => {
    const narrowed = event('CommunityGroupNarrowed', { ...act, privacy: 'Secret' });
    given(created)
      .when(change({ privacy: 'Secret' }))
      .emits(narrowed);
    given(created)
      .when(change({ privacy: 'Public' }))
      .refuses('CONFLICT');
    given(created, narrowed)
      .when(change({ privacy: 'Private' }))
      .refuses('CONFLICT');
  });

  it('passes to the first of two rival heirs', () => {
    const handOver = (ownerId) => (state) => Group.handOver(state, 'ann', { ...act, ownerId });
    const handed = event('CommunityGroupHandedOver', { ...act, ownerId: 'bob' });
    given(created).when(handOver('bob')).emits(handed);
    given(created, handed).when(handOver('cat')).emits();
  });
});

describe('a membership', () => {
  const ids = { groupId: 'chess', memberId: 'bob' };
  const [act, ownAct] = ['ann', 'bob'].map((byId) => ({ ...ids, byId }));
  const stream = Membership.stream(ids);
  const given = decider(stream);
  const [moderator, admin, owner] = ['Moderator', 'Admin', 'Owner'].map(Membership.rankOf);
  const began = (role = 'Member', data = ids) => event('MembershipBegan', { ...data, role });
  const [requested, offered] = [event('MembershipRequested', ids), event('MembershipOffered', act)];
  const [ended, banned] = [event('MembershipEnded', act), event('MembershipBanned', act)];
  const join = (privacy) => (state) => Membership.join(state, ids, privacy);
  const leave = (state) => Membership.leave(state, ids);
  const invite = (state) => Membership.invite(state, act);
  const answer = (isApproved) => (state) => Membership.answerRequest(state, act, isApproved);
  const remove = (rank) => (state) => Membership.remove(state, act, rank);
  const ban =
    (rank, by = act) =>
    (state) =>
      Membership.ban(state, by, rank);
  const unban = (state) => Membership.unban(state, act);
  const give =
    (role, rank, by = act) =>
    (state) =>
      Membership.changeRole(state, by, role, rank);
  const hear = (level) => (state) => Membership.setNotifications(state, ids, level);

  it("begins at once, on approval or by invitation, as the group's privacy says", () => {
    given().when(join('Public')).emits(began());
    given().when(join('Private')).emits(requested);
    given().when(join('Secret')).refuses('FORBIDDEN');
    given(offered).when(join('Secret')).emits(began());
    for (const admit of [answer(true), invite]) given(requested).when(admit).emits(began('Member', act));
    given(requested).when(answer(false)).emits(event('MembershipDeclined', act));
    given(offered).when(answer(true)).refuses('NOT_FOUND');
    given(began()).when(invite).refuses('CONFLICT');
  });

  it('is left, withdrawn or declined in one way, and needs a new invitation afterwards', () => {
    given(began()).when(leave).emits(event('MembershipEnded', ids));
    for (const before of [requested, offered])
      given(before).when(leave).emits(event('MembershipDeclined', ids));
    given(offered, began(), ended).when(join('Secret')).refuses('FORBIDDEN');
  });

  it('is shut by a ban, which leaving does not lift', () => {
    given(began()).when(ban(moderator)).emits(ended, banned);
    given(banned).when(join('Public')).refuses('FORBIDDEN');
    given(banned).when(invite).refuses('CONFLICT');
    given(banned).when(leave).emits();
    given(banned).when(remove(owner)).refuses('NOT_FOUND');
    given(banned, event('MembershipUnbanned', act)).when(join('Public')).emits(began());
    given(began()).when(ban(Membership.STAFF_RANK, ownAct)).refuses('FORBIDDEN');
  });

  it('is changed only by a higher role, to a lower one, or by stepping down', () => {
    const demoted = (data) => event('MembershipRoleChanged', { ...data, role: 'Member' });
    for (const decide of [remove(admin), ban(admin), give('Member', admin)])
      given(began('Admin')).when(decide).refuses('FORBIDDEN');
    given(began()).when(give('Admin', admin)).refuses('FORBIDDEN');
    given(began('Admin')).when(give('Member', owner)).emits(demoted(act));
    given(began('Admin'))
      .when(give('Member', admin, ownAct))
      .emits(demoted(ownAct));
    given(offered).when(give('Moderator', owner)).refuses('NOT_FOUND');
  });

  it("holds its owner, against the site's staff too, until the group is passed on", () => {
    const staff = Membership.STAFF_RANK;
    for (const decide of [
      leave,
      remove(staff),
      ban(staff),
      give('Admin', staff),
      give('Admin', owner, ownAct),
    ])
      given(began('Owner')).when(decide).refuses('CONFLICT');
    const dissolve = (isPassedOn) => (state) => Membership.dissolve(state, ids, isPassedOn);
    given(began('Owner')).when(dissolve(false)).emits();
    given(began('Owner')).when(dissolve(true)).emits(event('MembershipEnded', ids));
    given(banned).when(dissolve(true)).emits(event('MembershipUnbanned', ids));
  });

  it('keeps no role or choice outside the group, and takes a repeat as nothing', () => {
    const decisions = [join('Public'), join('Private'), leave, invite, answer(true), answer(false)];
    decisions.push(remove(owner), ban(owner), unban, give('Admin', owner), hear('Off'));
    expectRepeatsToEmitNothing(stream, decisions);
    afterEveryStep(stream, decisions, ({ status, ...rest }) => {
      if (status !== 'Member') expect(rest).to.deep.equal({ role: 'Member', level: 'All' });
    });
  });
});

describe("what a group's moderators decide", () => {
  const stream = Moderation.stream('post');
  const given = decider(stream);
  const act = { groupId: 'chess', byId: 'ann', itemType: 'Post', itemId: 'post', authorId: 'bob' };
  const approve = (revision) => (state) => Moderation.approve(state, act, revision);
  const pin = (wanted) => (state) => Moderation.setPinned(state, act, wanted);
  const dismiss = (reportId) => (state) => Moderation.dismiss(state, act, reportId);
  const approved = (revision) => event('GroupPostApproved', { ...act, revision });

  it('approves each revision by itself, and never goes back to an older one', () => {
    given().when(approve(0)).emits(approved(0));
    given(approved(0)).when(approve(2)).emits(approved(2));
    given(approved(2)).when(approve(1)).emits();
  });

  it('keeps a pin through an approval, and dismisses each report by itself', () => {
    const dismissed = (reportId) => event('GroupReportDismissed', { ...act, reportId });
    given(event('GroupPostPinned', act), approved(1)).when(pin(false)).emits(event('GroupPostUnpinned', act));
    given(dismissed('first')).when(dismiss('second')).emits(dismissed('second'));
  });

  it('takes a repeat as nothing', () => {
    const remove = (state) => Moderation.remove(state, act);
    expectRepeatsToEmitNothing(stream, [
      approve(0),
      approve(1),
      pin(true),
      pin(false),
      dismiss('first'),
      remove,
    ]);
  });
});
