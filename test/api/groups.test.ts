import { expect } from 'chai';
import { newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import { joinGroup } from '../../src/commands/groups/memberships.ts';
import * as Membership from '../../src/domain/groups/membership.ts';
import { decode } from '../../src/eventstore/codec.ts';
import { HOUR } from '../../src/platform/clock.ts';
import { befriend, block, comment, feed, idsOf, notificationsOf, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventPath, groupOf, groupPath, join, plan, respond, setRole } from '../support/groups.ts';
import { formOf, jpeg } from '../support/media.ts';
import { closeAccount, crowd, isErased } from '../support/members.ts';
import { marker, useService } from '../support/service.ts';

describe('groups', () => {
  const kith = useService({ ContentModeration__RejectWords: 'casino', BLOCKED_LINK_DOMAINS: 'spam.example' });
  const postIn = (member, group, caption = 'Hello') => write(member, caption, { groupId: group.id });
  const read = (member, group, rest) => dataOf(member.get(groupPath(group, rest)));
  const seePost = (member, post) => statusOf(member.get(`/api/Post/${post.id}`));
  const rolesIn = async (member, group) =>
    (await read(member, group, '/members')).map(({ id, role }) => [id, role]);
  async function told(member, type) {
    await kith.settled();
    return notificationsOf(member, `type=${type}`);
  }

  it('let in anyone, the approved or the invited, by their privacy, which can only be narrowed', async () => {
    const [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    const group = await groupOf(ann, [], { privacy: 'Public' });
    expect(await join(bob, group)).to.include({ myStatus: 'Member', myRole: 'Member', membersCount: 2 });

    await dataOf(ann.put(groupPath(group), { privacy: 'private' }));
    expect(await statusOf(ann.put(groupPath(group), { privacy: 'Public' }))).to.equal(409);
    expect(await join(cat, group)).to.include({ myStatus: 'Requested', canRead: false });
    expect(await statusOf(cat.get(groupPath(group, '/members')))).to.equal(403);
    expect(await statusOf(bob.post(groupPath(group, `/requests/${cat.id}/approve`)))).to.equal(403);
    expect(idsOf(await read(ann, group, '/requests'))).to.deep.equal([cat.id]);
    await dataOf(ann.post(groupPath(group, `/requests/${cat.id}/approve`)));

    await dataOf(ann.put(groupPath(group), { privacy: 'Secret' }));
    expect(await dataOf(cat.post(groupPath(group, '/leave')))).to.include({
      myStatus: 'None',
      membersCount: 2,
    });
    expect(await statusOf(cat.post(groupPath(group, '/join')))).to.equal(404);
    await dataOf(ann.post(groupPath(group, '/invitations'), { userId: cat.id }));
    const [invitation] = await told(cat, 'GroupInvite');
    expect(invitation).to.include({
      message: 'ann Test invited you to join Chess club.',
      actionUrl: `/groups/${group.id}`,
    });
    expect(idsOf(await dataOf(cat.get('/api/Groups?mine=true&q=ches')))).to.deep.equal([group.id]);
    expect(await told(ann, 'GroupLeft')).to.have.length(1);
  });

  it('refuse a listed word, and a post whose audience would be wider than was asked for', async () => {
    const ann = await kith.member();
    expect(await statusOf(ann.post('/api/Groups', { name: 'casino' }))).to.equal(400);
    const linking = { name: 'Offers', description: 'https://spam.example' };
    expect(await statusOf(ann.post('/api/Groups', linking))).to.equal(400);
    expect(await kith.sql('select from memberships where member_id = $1', [ann.id])).to.deep.equal([]);
    const group = await groupOf(ann);
    for (const fields of [
      { groupId: group.id, visibility: 'OnlyMe' },
      { group_id: group.id },
      { visibility: 'Group' },
    ])
      expect(await statusOf(ann.post(`/api/Post/users/${ann.id}`, { caption: 'Hi', ...fields }))).to.equal(
        400,
      );
    const post = await postIn(ann, group);
    expect(await statusOf(ann.put(`/api/Post/${post.id}`, { visibility: 'Public' }))).to.equal(400);
    expect(await statusOf(ann.post(`/api/Post/${post.id}/pin`))).to.equal(409);
  });

  it("end a banned author's access at once, and let them delete what they wrote", async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const group = await groupOf(ann, [bob], { privacy: 'Public' });
    const form = formOf(['groupId', group.id], ['mediaFiles', await jpeg()]);
    const theirs = await dataOf(ann.post(`/api/Post/users/${ann.id}`, form));
    const [own, aComment] = [await postIn(bob, group), await comment(bob, theirs)];
    await dataOf(bob.post(`/api/Post/${theirs.id}/save`));
    expect(await told(bob, 'GroupPostCreated')).to.have.length(1);
    const { url } = (await dataOf(bob.get(`/api/Post/${theirs.id}`))).media[0];
    const reach = async () => [
      (await feed(bob)).length,
      (await dataOf(bob.get('/api/Post/saved'))).totalCount,
      (await dataOf(bob.get('/api/notification/paged?type=GroupPostCreated'))).totalCount,
      (await fetch(url)).status,
      await seePost(bob, own),
    ];
    expect(await reach()).to.deep.equal([2, 1, 1, 200, 200]);

    await dataOf(ann.post(groupPath(group, `/bans/${bob.id}`)));
    expect(await reach()).to.deep.equal([0, 0, 0, 404, 404]);
    expect(await statusOf(bob.post(groupPath(group, '/join')))).to.equal(403);
    expect(idsOf(await dataOf(bob.get('/api/Groups/contributions')))).to.deep.equal([aComment.id, own.id]);
    await dataOf(bob.delete(`/api/Post/${own.id}`));
    await dataOf(bob.delete(`/api/Comment/${aComment.id}`));
    expect(await read(ann, group, '/posts')).to.have.length(1);
  });

  it('hold posts and their edits for approval, and tell each member as much as they chose', async () => {
    const [ann, bob, cat, dan, eve] = await kith.members('ann', 'bob', 'cat', 'dan', 'eve');
    const group = await groupOf(ann, [bob, cat, dan, eve], { postsNeedApproval: true });
    await befriend(bob, dan);
    for (const member of [dan, eve])
      await dataOf(member.put(groupPath(group, '/notifications'), { level: 'Friends' }));
    const post = await postIn(bob, group, `Hello @${cat.username}`);
    expect([post.group.awaitsApproval, await seePost(cat, post)]).to.deep.equal([true, 404]);
    expect(await told(cat, 'PostMentioned')).to.deep.equal([]);
    expect(idsOf(await read(ann, group, '/posts?status=Pending'))).to.deep.equal([post.id]);

    await dataOf(ann.post(groupPath(group, `/posts/${post.id}/approve`)));
    expect(await told(cat, 'PostMentioned')).to.have.length(1);
    const counts = await Promise.all(
      [cat, dan, eve].map(async (each) => (await told(each, 'GroupPostCreated')).length),
    );
    expect(counts).to.deep.equal([0, 1, 0]);
    const later = await postIn(ann, group);
    await dataOf(ann.post(groupPath(group, `/posts/${post.id}/pin`)));
    expect(idsOf(await read(cat, group, '/posts'))).to.deep.equal([post.id, later.id]);
    await dataOf(bob.put(`/api/Post/${post.id}`, { caption: 'Something else' }));
    expect(await seePost(cat, post)).to.equal(404);
  });

  it('let moderators act in their own group only, past a block, and log it for the admins', async () => {
    const [[ann, mod, bob, cat], staff] = [
      await kith.members('ann', 'mod', 'bob', 'cat'),
      await kith.staff('Moderator'),
    ];
    const [group, other] = [await groupOf(ann, [mod, bob, cat]), await groupOf(ann, [mod, bob])];
    await dataOf(setRole(ann, group, mod, 'Moderator'));
    const [post, elsewhere] = [await postIn(bob, group, 'Rude'), await postIn(bob, other)];
    await dataOf(
      cat.post('/api/Moderation/report', { targetType: 'Post', targetId: post.id, reason: 'Unkind' }),
    );
    await dataOf(bob.put(`/api/Post/${post.id}`, { caption: 'Polite' }));
    await block(bob, mod);
    const reports = await read(mod, group, '/reports');
    expect(reports[0]).to.include({
      targetId: post.id,
      text: 'Rude',
      currentText: 'Polite',
      reason: 'Unkind',
    });
    expect(JSON.stringify(reports)).not.to.include(cat.id);

    expect(await statusOf(mod.delete(`/api/Post/${elsewhere.id}`))).to.equal(404);
    expect(await statusOf(mod.post(groupPath(group, `/posts/${elsewhere.id}/pin`)))).to.equal(404);
    expect(await statusOf(mod.post(groupPath(group, `/bans/${ann.id}`)))).to.equal(403);
    expect(await statusOf(setRole(mod, group, cat, 'Moderator'))).to.equal(403);
    expect(await statusOf(mod.get(groupPath(group, '/log')))).to.equal(403);
    await dataOf(mod.delete(`/api/Post/${post.id}`));
    await dataOf(staff.delete(groupPath(group, `/members/${bob.id}`)));
    expect(await read(mod, group, '/reports')).to.deep.equal([]);
    const log = (await read(ann, group, '/log'))
      .slice(0, 3)
      .map(({ moderator, action }) => [moderator.id, action]);
    expect(log).to.deep.equal([
      [staff.id, 'removeMember'],
      [mod.id, 'remove'],
      [ann.id, 'changeRole'],
    ]);
  });

  it('keep exactly one owner when handovers race with leaving', async () => {
    const [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    const group = await groupOf(ann, [bob, cat], { privacy: 'Public' });
    expect(await statusOf(ann.post(groupPath(group, '/leave')))).to.equal(409);
    await Promise.all([
      setRole(ann, group, bob, 'Owner'),
      setRole(ann, group, cat, 'Owner'),
      bob.post(groupPath(group, '/leave')),
    ]);
    const roles = await rolesIn(ann, group);
    expect(roles.filter(([, role]) => role === 'Owner')).to.have.length(1);
    expect(roles).to.deep.include([ann.id, 'Admin']);
  });

  it('finish a handover that a crash has cut short', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const group = await groupOf(ann, [bob]);
    const act = { groupId: group.id, memberId: bob.id, byId: ann.id };
    await execute(newCommand(kith.services, ann.id), Membership.stream(act), (state) =>
      Membership.takeOver(state, act, ann.id),
    );
    await kith.settled();
    expect(Object.fromEntries(await rolesIn(ann, group))).to.deep.equal({
      [bob.id]: 'Owner',
      [ann.id]: 'Admin',
    });
    await dataOf(setRole(bob, group, ann, 'Owner'));
    await kith.settled();
    expect(Object.fromEntries(await rolesIn(ann, group))).to.deep.equal({
      [ann.id]: 'Owner',
      [bob.id]: 'Admin',
    });
  });

  it("pass to the highest role when their owner's account closes, with their texts", async () => {
    const [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    const [group, empty] = [await groupOf(ann, [bob, cat]), await groupOf(ann)];
    await dataOf(setRole(ann, group, cat, 'Moderator'));
    await closeAccount(kith, ann);
    expect(await rolesIn(bob, group)).to.deep.equal([
      [cat.id, 'Owner'],
      [bob.id, 'Member'],
    ]);
    expect(await read(bob, group)).to.include({ name: 'Chess club', membersCount: 2 });
    expect(await isErased(kith, empty.id)).to.equal(true);
  });

  it('are erased from the log with all that is in them', async () => {
    const [[ann, bob], word] = [await kith.members('ann', 'bob'), marker()];
    const group = await dataOf(
      ann.post('/api/Groups', formOf(['name', word], ['privacy', 'Public'], ['cover', await jpeg()])),
    );
    await join(bob, group);
    await comment(ann, await postIn(bob, group, word), word);
    const event = await plan(bob, { title: word, groupId: group.id });
    await kith.settled();
    const { coverUrl } = await read(bob, group);
    expect((await fetch(coverUrl)).status).to.equal(200);

    await dataOf(ann.delete(groupPath(group)));
    expect([await statusOf(bob.get(eventPath(event))), (await fetch(coverUrl)).status]).to.deep.equal([
      404, 404,
    ]);
    await kith.settled();
    const { store, vault } = kith.services;
    const events = await decode(await store.readAll(0n, 10_000), vault.keys);
    expect(JSON.stringify(events.map(({ data }) => data))).not.to.include(word);
  });

  it('are found and recommended, with their events', async () => {
    const [[ann, bob, cat], word] = [await kith.members('ann', 'bob', 'cat'), marker()];
    await befriend(bob, cat);
    const open = await groupOf(ann, [cat], { privacy: 'Public', description: `Crème ${word}` });
    const closed = await groupOf(ann, [cat], { description: word });
    const event = await plan(ann, { groupId: open.id, location: word });
    await respond(cat, event);
    const { groups, events } = await dataOf(bob.get(`/api/Search?q=creme ${word}`));
    expect([idsOf(groups), events]).to.deep.equal([[open.id], []]);
    expect(idsOf(await dataOf(bob.get(`/api/Search/events?q=${word}`)))).to.deep.equal([event.id]);

    const suggested = await dataOf(bob.get('/api/recommendations/groups'));
    expect(suggested[0]).to.include({ id: open.id, friendsCount: 1 });
    expect(suggested.find(({ id }) => id === closed.id).friendsCount).to.equal(0);
    expect((await dataOf(bob.get('/api/recommendations/events')))[0]).to.include({
      id: event.id,
      friendsCount: 1,
    });
  });

  it("reach their members' feeds in time order, page after page, among friends' posts", async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    await befriend(ann, bob);
    const groups = [await groupOf(ann, [bob]), await groupOf(ann, [bob]), undefined];
    await postIn(ann, await groupOf(ann, [], { privacy: 'Public' }));
    const written = [];
    for (let index = 0; index < 9; index++) {
      written.unshift(await write(ann, 'Hello', { groupId: groups[index % 3]?.id }));
      kith.clock.advance(3 ** (8 - index) * HOUR);
    }
    const pages = [];
    for (let cursor = ''; cursor !== null; ) {
      const { body } = await bob.get(
        `/api/Post/feed/home?userId=${bob.id}&sort=recent&limit=2&cursor=${cursor}`,
      );
      pages.push(...body.data);
      cursor = body.pagination.nextCursor;
    }
    expect(idsOf(pages)).to.deep.equal(idsOf(written));
  });

  it('go dark when the staff hide them', async () => {
    const [[ann, bob], staff] = [await kith.members('ann', 'bob'), await kith.staff('Moderator')];
    const group = await groupOf(ann, [bob]);
    const post = await postIn(ann, group);
    const report = await dataOf(
      bob.post('/api/Moderation/report', { targetType: 'Group', targetId: group.id, reason: 'Spam' }),
    );
    await dataOf(staff.post(`/api/Moderation/reports/${report.id}/action`, { action: 'hide' }));
    expect([await statusOf(bob.get(groupPath(group))), await seePost(bob, post)]).to.deep.equal([404, 404]);
    expect(await read(ann, group)).to.include({ isHidden: true });
  });

  it('tell every member of a post, in batches', async () => {
    const ann = await kith.member();
    const group = await groupOf(ann, [], { privacy: 'Public' });
    await dataOf(ann.put(groupPath(group, '/notifications'), { level: 'Off' }));
    await Promise.all(
      (await crowd(kith, 210)).map(({ id }) => joinGroup(newCommand(kith.services, id), group.id)),
    );
    const post = await postIn(ann, group);
    await kith.settled();
    const rows = await kith.sql(
      `select from kith_read.notifications where post_id = $1 and type = 'GroupPostCreated'`,
      [post.id],
    );
    expect(rows).to.have.length(210);
  });
});
