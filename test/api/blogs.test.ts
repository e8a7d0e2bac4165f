import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { createBlog } from '../../src/commands/blogs/blogs.ts';
import { idFor, newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import * as Blog from '../../src/domain/blogs/blog.ts';
import * as Comment from '../../src/domain/blogs/comment.ts';
import * as Slug from '../../src/domain/blogs/slug.ts';
import { decode } from '../../src/eventstore/codec.ts';
import { block, idsOf } from '../support/actions.ts';
import { noticesOf } from '../support/chat.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { formOf, jpeg } from '../support/media.ts';
import { marker, useService } from '../support/service.ts';

describe('blogs', () => {
  const kith = useService({ MAX_BLOG_LENGTH: '30000' });

  const draft = (member, fields = {}) =>
    dataOf(member.post('/api/Blog', { title: 'Tea', content: 'Some *words*', ...fields }));
  const publish = (member, fields = {}) => draft(member, { status: 'published', ...fields });
  const commentOn = (member, blog, content = 'Nice') =>
    dataOf(member.post('/api/blog-comments', { blogId: blog.id, content }));
  const at = ({ id }) => `/api/Blog/${id}`;
  const bySlug = ({ slug }) => `/api/Blog/slug/${encodeURIComponent(slug)}`;
  const commentAt = ({ id }) => `/api/blog-comments/${id}`;
  const statuses = (...calls) => Promise.all(calls.map(statusOf));
  const listed = async (reader, address) => idsOf(await dataOf(reader.get(address)));

  /** All that can still be read from the log, stream names included, and from the tables of blogs. */
  async function everythingKept() {
    await kith.settled();
    const { store, vault } = kith.services;
    const events = await decode(await store.readAll(0n, 10_000), vault.keys);
    const rows = await kith.sql(
      'select b::text from kith_read.blogs b union all select c::text from kith_read.blog_comments c',
    );
    return JSON.stringify([events.map(({ stream, data }) => [stream, data]), rows]);
  }

  it("is its author's alone as a draft, and anyone's once published", async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const tag = marker();
    const blog = await draft(ann, { tags: [tag] });
    const sightings = async (reader) => [
      ...(await statuses(reader.get(at(blog)), reader.get(bySlug(blog)))),
      (await listed(reader, '/api/Blog')).includes(blog.id),
      (await listed(reader, `/api/Blog/tag/${tag}`)).length,
      (await listed(reader, `/api/Blog/author/${ann.id}`)).length,
    ];
    const [unseen, seen] = [
      [404, 404, false, 0, 0],
      [200, 200, true, 1, 1],
    ];

    expect(blog).to.include({
      status: 'Draft',
      publishedAt: null,
      contentHtml: '<p>Some <em>words</em></p>\n',
    });
    expect([await sightings(bob), await sightings(kith.anonymous)]).to.deep.equal([unseen, unseen]);
    expect(await listed(ann, '/api/Blog/mine?status=draft')).to.deep.equal([blog.id]);
    expect(await listed(bob, '/api/Blog/mine')).to.deep.equal([]);
    expect(
      await statuses(bob.put(at(blog), { title: 'Mine' }), bob.post(`${at(blog)}/publish`)),
    ).to.deep.equal([404, 404]);

    await dataOf(ann.post(`${at(blog)}/publish`));
    expect([await sightings(bob), await sightings(kith.anonymous)]).to.deep.equal([seen, seen]);
    expect(
      await statuses(
        bob.put(at(blog), { title: 'Mine' }),
        bob.delete(at(blog)),
        ann.post(`${at(blog)}/publish`),
      ),
    ).to.deep.equal([403, 403, 409]);

    await block(ann, bob);
    expect(await sightings(bob)).to.deep.equal(unseen);
    await dataOf(ann.post(`${at(blog)}/unpublish`));
    expect(await sightings(kith.anonymous)).to.deep.equal(unseen);
  });

  it('gives blogs of one title slugs of their own, which outlast edits', async () => {
    const ann = await kith.member('ann');
    const blogs = await Promise.all(
      Array.from({ length: 6 }, () => publish(ann, { title: 'Привет, 世界!' })),
    );
    expect(new Set(blogs.map(({ slug }) => slug)).size).to.equal(6);
    const [{ id, slug }] = blogs;
    expect(slug).to.match(/^привет-世界-[\da-f]{8}$/);

    await dataOf(ann.put(at({ id }), { title: 'mine' }));
    const asTyped = slug.toUpperCase().normalize('NFD');
    expect(await dataOf(kith.anonymous.get(bySlug({ slug: asTyped })))).to.include({
      id,
      slug,
      title: 'mine',
      content: 'Some *words*',
    });
  });

  it('takes another code if its first is taken, and the same one on a retry', async () => {
    const ann = await kith.member('ann');
    const command = newCommand(kith.services, ann.id);
    const code = idFor(command, 'blog code 0').slice(0, 8);
    await execute(newCommand(kith.services, undefined), Slug.stream(code), (holder) =>
      Slug.take(holder, code, randomUUID()),
    );
    const writing = { title: 'Tea', summary: '', content: '', tags: [], status: 'Draft' };
    await createBlog(command, writing);
    await createBlog(command, writing);
    const slugs = (await dataOf(ann.get('/api/Blog/mine'))).map(({ slug }) => slug);
    expect(slugs).to.deep.equal([`tea-${idFor(command, 'blog code 1').slice(0, 8)}`]);
  });

  it('takes tags as people type them, and names what it refuses', async () => {
    const ann = await kith.member('ann');
    const blog = await publish(ann, { tags: ' #Thé Vert, thé vert,, 茶 ' });
    expect(blog.tags).to.deep.equal(['Thé Vert', '茶']);
    expect(
      await listed(kith.anonymous, `/api/Blog?tag=${encodeURIComponent('#THE\u0301 VERT')}`),
    ).to.deep.equal([blog.id]);
    const fromForm = await dataOf(ann.put(at(blog), formOf(['tags', '["tea", "milk, no sugar"]'])));
    expect(fromForm.tags).to.deep.equal(['tea', 'milk, no sugar']);

    for (const [field, value] of [
      ['title', ' '],
      ['content', ''],
      ['content', 'a'.repeat(30_001)],
      ['content', `[a]: /${'a'.repeat(20_000)}\n\n${'[a] '.repeat(100)}`],
      ['tags', Array.from({ length: 21 }, marker)],
    ])
      expect((await ann.put(at(blog), { [field]: value })).error.details).to.have.keys(field);
  });

  it('shows its cover to its readers only, and drops one that is replaced, removed or deleted', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const withCover = async (...fields) => formOf(['coverImage', await jpeg()], ...fields);
    const files = async () => {
      await kith.settled();
      return idsOf(await kith.sql('select id from kith_read.media where item_id = $1', [blog.id]));
    };
    const blog = await dataOf(
      ann.post('/api/Blog', await withCover(['title', 'Tea'], ['content', 'Hot'], ['status', 'Published'])),
    );
    expect(await statusOf(bob.put(at(blog), await withCover()))).to.equal(403);
    expect(await files()).to.deep.equal([blog.coverImage.id]);
    const { url } = (await dataOf(kith.anonymous.get(at(blog)))).coverImage;
    expect(await statusOf(kith.anonymous.get(url))).to.equal(200);
    await dataOf(ann.post(`${at(blog)}/unpublish`));
    expect(await statusOf(kith.anonymous.get(url))).to.equal(404);

    const { coverImage } = await dataOf(ann.put(at(blog), await withCover()));
    expect(await files()).to.deep.equal([coverImage.id]);
    await dataOf(ann.delete(`${at(blog)}/cover`));
    expect([await files(), (await dataOf(ann.get(at(blog)))).coverImage]).to.deep.equal([[], null]);
    await dataOf(ann.put(at(blog), await withCover()));
    await dataOf(ann.delete(at(blog)));
    expect(await files()).to.deep.equal([]);
  });

  it('takes comments once published, and tells its author', async () => {
    const [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    const [blog, unpublished] = [await publish(ann), await draft(ann)];
    const onDraft = (member) => member.post('/api/blog-comments', { blogId: unpublished.id, content: 'Hm' });
    expect(await statuses(onDraft(ann), onDraft(bob))).to.deep.equal([409, 404]);

    const [bobs, anns] = [await commentOn(bob, blog), await commentOn(ann, blog)];
    await kith.settled();
    expect((await noticesOf(ann, 'General')).map(({ about }) => about)).to.deep.equal([
      { kind: 'blogComment', blogId: blog.id, blogCommentId: bobs.id },
    ]);
    expect(await dataOf(bob.put(commentAt(bobs), { content: 'Fine' }))).to.include({ content: 'Fine' });
    expect(
      await statuses(ann.put(commentAt(bobs), { content: 'No' }), cat.delete(commentAt(bobs))),
    ).to.deep.equal([403, 403]);

    const thread = async (reader) => [
      await listed(reader, `/api/blog-comments/blog/${blog.id}`),
      (await dataOf(reader.get(at(blog)))).commentsCount,
    ];
    await block(cat, bob);
    expect(await thread(ann)).to.deep.equal([[anns.id, bobs.id], 2]);
    expect(await thread(cat)).to.deep.equal([[anns.id], 1]);
    await dataOf(ann.delete(commentAt(bobs)));
    expect(await thread(bob)).to.deep.equal([[anns.id], 1]);
    await dataOf(ann.post(`${at(blog)}/unpublish`));
    expect(
      await statuses(bob.get(commentAt(anns)), bob.get(`/api/blog-comments/blog/${blog.id}`)),
    ).to.deep.equal([404, 404]);
  });

  it('tells of a comment only while it can be seen', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const moderator = await kith.staff('Moderator');
    const blog = await publish(ann);
    const [deleted, hidden, kept] = await Promise.all([1, 2, 3].map(() => commentOn(bob, blog)));
    const links = async () => (await noticesOf(ann, 'General')).map(({ actionUrl }) => actionUrl);
    await kith.settled();
    expect(await links()).to.have.length(3);

    const target = { targetType: 'BlogComment', targetId: hidden.id, reason: 'Spam' };
    const report = await dataOf(ann.post('/api/Moderation/report', target));
    await dataOf(moderator.post(`/api/Moderation/reports/${report.id}/action`, { action: 'hide' }));
    await dataOf(bob.delete(commentAt(deleted)));
    expect(await links()).to.deep.equal([`/blogs/${blog.id}?comment=${kept.id}`]);
    await dataOf(ann.delete(at(blog)));
    expect(await links()).to.deep.equal([]);
  });

  it('can be reported, hidden and deleted, and so can its comments', async () => {
    const [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    const moderator = await kith.staff('Moderator');
    const blog = await publish(ann);
    const comment = await commentOn(bob, blog);
    for (const [targetType, { id }, address, author] of [
      ['BlogComment', comment, commentAt(comment), bob],
      ['Blog', blog, at(blog), ann],
    ]) {
      const report = await dataOf(
        cat.post('/api/Moderation/report', { targetType, targetId: id, reason: 'Spam' }),
      );
      const statusAfter = async (action) => {
        await dataOf(moderator.post(`/api/Moderation/reports/${report.id}/action`, { action }));
        await author.put(address, { content: `Edited after ${action}` });
        return statusOf(cat.get(address));
      };
      expect([
        await statusAfter('hide'),
        await statusAfter('unhide'),
        await statusAfter('delete'),
      ]).to.deep.equal([404, 200, 404]);
    }
  });

  it('leaves no word behind when deleted, not even of a comment that arrives late', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const [word, lone] = [marker(), marker()];
    const blog = await publish(ann, { title: word, content: word, summary: word, tags: [word] });
    await commentOn(bob, blog, word);
    await dataOf(bob.delete(commentAt(await commentOn(bob, blog, lone))));
    expect(await everythingKept())
      .to.include(word)
      .and.not.include(lone);

    await dataOf(ann.delete(at(blog)));
    await kith.settled();
    const ids = { commentId: randomUUID(), authorId: bob.id, blogId: blog.id, blogAuthorId: ann.id };
    await execute(newCommand(kith.services, bob.id), Comment.stream(ids.commentId), (state) =>
      Comment.add(state, ids, word),
    );
    expect(await statusOf(ann.get(bySlug(blog)))).to.equal(404);
    expect(await everythingKept()).not.to.include(word);
  });

  it('goes with its author, as do their comments on other blogs', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const word = marker();
    const [anns, bobs] = [await publish(ann, { title: word }), await publish(bob)];
    await Promise.all([commentOn(bob, anns, word), commentOn(ann, bobs, word), commentOn(bob, bobs)]);
    expect(await everythingKept()).to.include(word);

    await dataOf(ann.post('/api/Authentication/close-account', { password: ann.password }));
    expect(await statusOf(bob.get(at(anns)))).to.equal(404);
    expect((await dataOf(bob.get(at(bobs)))).commentsCount).to.equal(1);
    await kith.runWaitingJobs();
    expect(await everythingKept()).not.to.include(word);
  });

  it('takes its address from the title that it is published with', async () => {
    const ann = await kith.member('ann');
    const begun = await draft(ann, { title: 'Why I am leaving' });
    const { slug } = await dataOf(ann.put(at(begun), { title: 'Garden notes', status: 'Published' }));
    expect(slug).to.match(/^garden-notes-[\da-f]{8}$/);
    expect(
      await statuses(kith.anonymous.get(bySlug({ slug })), kith.anonymous.get(bySlug(begun))),
    ).to.deep.equal([200, 404]);
  });

  it("no longer shows a draft's title that format 1 published, and keeps links to it working", async () => {
    const ann = await kith.member('ann');
    const begun = await draft(ann, { title: 'Why I am leaving' });
    const command = newCommand(kith.services, ann.id);
    const published = { title: 'Garden notes', status: 'Published', publishedAt: command.now.toISOString() };
    await execute(command, Blog.stream(begun.id), (blog) => [
      { type: 'BlogWritten', data: { ...blog, ...published } },
    ]);
    expect((await dataOf(kith.anonymous.get(bySlug(begun)))).slug).to.match(/^garden-notes-/);
  });
});
