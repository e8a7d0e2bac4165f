import { expect } from 'chai';
import fc from 'fast-check';
import * as Blog from '../../src/domain/blogs/blog.ts';
import * as Slug from '../../src/domain/blogs/slug.ts';
import { decider, event, expectRepeatsToEmitNothing } from '../support/decider.ts';

describe('a blog', () => {
  const given = decider(Blog.stream('b'));
  const [monday, friday] = [new Date('2025-01-06'), new Date('2025-01-10')];
  const text = { title: 'Tea', slug: 'tea-1', summary: '', content: 'Hot', tags: [] };
  const draft = { blogId: 'b', authorId: 'ann', status: 'Draft', ...text };
  const written = (fields) =>
    event('BlogWritten', { ...draft, publishedAt: undefined, replacesCoverId: undefined, ...fields });
  const publish = (state) => Blog.setStatus(state, 'ann', 'Published', friday);

  it('is dated by its first publication', () => {
    given(written())
      .when(publish)
      .emits(written({ status: 'Published', publishedAt: friday.toISOString() }));
    given(written({ publishedAt: monday.toISOString() }))
      .when(publish)
      .emits(written({ status: 'Published', publishedAt: monday.toISOString() }));
  });

  it('cannot be published twice, empty, or by anyone else', () => {
    given(written({ status: 'Published' }))
      .when(publish)
      .refuses('CONFLICT');
    given(written({ content: ' ' }))
      .when(publish)
      .refuses('VALIDATION_ERROR');
    given(written({ authorId: 'bob' }))
      .when(publish)
      .refuses('FORBIDDEN');
  });

  it('names the cover that it replaces', () => {
    given(written({ coverId: 'old' }))
      .when((state) => Blog.edit(state, 'ann', { coverId: 'new' }, friday))
      .emits(written({ coverId: 'new', replacesCoverId: 'old' }));
  });

  it('stays deleted when its creation is retried', () => {
    given(event('BlogDeleted', { blogId: 'b', authorId: 'ann' }))
      .when((state) => Blog.create(state, draft, friday))
      .emits();
  });

  it('changes nothing when a decision is repeated', () => {
    expectRepeatsToEmitNothing(Blog.stream('b'), [
      (state) => Blog.create(state, draft, monday),
      (state) => Blog.edit(state, 'ann', { title: 'Coffee', coverId: 'c' }, friday),
      (state) => Blog.edit(state, 'ann', { coverId: undefined }, friday),
      publish,
      Blog.discard,
    ]);
  });
});

describe('a slug', () => {
  it('keeps the words of any script', () => {
    const slugs = {
      "  It's a Café: 100% / good?": 'its-a-café-100-good-c',
      'Cafe\u0301': 'café-c',
      'नमस्ते दुनिया': 'नमस्ते-दुनिया-c',
      '東京の朝、ＯＫ': '東京の朝-ok-c',
      'مرحبا بالعالم': 'مرحبا-بالعالم-c',
      '❤️🎉': 'blog-c',
    };
    for (const [title, slug] of Object.entries(slugs)) expect(Slug.slugOf(title, 'c')).to.equal(slug);
  });

  it('is short, is one segment of a path, and finds itself', () => {
    const holds = fc.property(fc.string({ unit: 'grapheme', maxLength: 200, size: 'max' }), (title) => {
      const slug = Slug.slugOf(title, '0123abcd');
      expect(slug).to.match(/^[\p{L}\p{M}\p{N}-]{1,60}-0123abcd$/u);
      expect(Slug.canonicalSlug(slug)).to.equal(slug);
    });
    fc.assert(holds, { seed: 1, numRuns: 500 });
  });
});
