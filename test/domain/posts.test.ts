import { expect } from 'chai';
import * as Post from '../../src/domain/posts/post.ts';
import { decider, event, expectRepeatsToEmitNothing } from '../support/decider.ts';

describe('a post', () => {
  const ids = { postId: 'post', authorId: 'author', sharedPostId: undefined, groupId: undefined };
  const content = {
    visibility: 'Public',
    mentionedIds: [],
    taggedIds: [],
    mediaIds: [],
    caption: 'One',
    hashtags: [],
  };
  const stream = Post.stream(ids.postId);
  const given = decider(stream);
  const create = (caption, sharedPostId) => (state) =>
    Post.create(state, { ...ids, sharedPostId }, { ...content, caption });
  const edit = (memberId, changes) => (state) => Post.edit(state, memberId, changes);
  const remove = (memberId) => (state) => Post.remove(state, memberId);
  const [created] = create('One')(stream.initial);
  const deleted = event('PostDeleted', ids);

  it('needs a caption, unless it shares another', () => {
    given().when(create(' \n')).refuses('VALIDATION_ERROR');
    given(created)
      .when(edit('author', { caption: '' }))
      .refuses('VALIDATION_ERROR');
    expect(create('', 'original')(stream.initial)).to.have.nested.property(
      '[0].data.sharedPostId',
      'original',
    );
  });

  it('records the whole new version in an edit', () => {
    const [{ type, data }] = edit('author', { visibility: 'Friends' })(
      stream.evolve(stream.initial, created),
    );
    expect(type).to.equal('PostEdited');
    expect(data).to.deep.include({ ...ids, ...content, visibility: 'Friends' });
  });

  it('is changed by its author alone, while it stands', () => {
    given(created).when(remove('author')).emits(deleted);
    given(created).when(remove('reader')).refuses('FORBIDDEN');
    given(created)
      .when(edit('reader', { caption: 'Two' }))
      .refuses('FORBIDDEN');
    given(created, deleted)
      .when(edit('author', { caption: 'Two' }))
      .refuses('NOT_FOUND');
  });

  it('emits nothing for a repeated command', () => {
    const changes = [{}, { caption: 'Two' }, { taggedIds: ['reader'], visibility: 'OnlyMe' }];
    expectRepeatsToEmitNothing(stream, [
      create('One'),
      remove('author'),
      ...changes.map((each) => edit('author', each)),
    ]);
  });
});
