import * as Comment from '../../src/domain/posts/comment.ts';
import * as Reaction from '../../src/domain/posts/reaction.ts';
import * as Save from '../../src/domain/posts/save.ts';
import * as PostView from '../../src/domain/posts/view.ts';
import { decider, event, expectRepeatsToEmitNothing } from '../support/decider.ts';

const ids = { postId: 'post', authorId: 'author', memberId: 'reader' };

describe('a reaction', () => {
  const given = decider(Reaction.stream(ids));
  const react = (reaction) => (state) => Reaction.react(state, ids, reaction);
  const withdraw = (state) => Reaction.withdraw(state, ids);
  const added = (reaction, replaces) => event('ReactionAdded', { ...ids, reaction, replaces });

  it('names the one that it replaces', () => {
    given().when(react('Like')).emits(added('Like'));
    given(added('Like')).when(react('Sad')).emits(added('Sad', 'Like'));
  });

  it('is taken back as it last stood', () => {
    given(added('Like'), added('Sad', 'Like'))
      .when(withdraw)
      .emits(event('ReactionRemoved', { ...ids, reaction: 'Sad' }));
  });

  it('emits nothing for a repeated command', () =>
    expectRepeatsToEmitNothing(Reaction.stream(ids), [...Reaction.REACTIONS.map(react), withdraw]));
});

describe('a save', () => {
  const given = decider(Save.stream(ids));
  const save = (state) => Save.save(state, ids);
  const unsave = (state) => Save.unsave(state, ids);
  const [saved, unsaved] = [event('PostSaved', ids), event('PostUnsaved', ids)];

  it('is made once, until it is undone', () => {
    given(saved).when(save).refuses('CONFLICT');
    given(saved).when(unsave).emits(unsaved);
    given(saved, unsaved).when(save).emits(saved);
  });

  it('emits nothing for a repeated command', () =>
    expectRepeatsToEmitNothing(Save.stream(ids), [save, unsave]));
});

describe('a view', () => {
  const given = decider(PostView.stream(ids));
  const viewBy = (memberId) => (state) => PostView.view(state, { ...ids, memberId });

  it('counts once for a reader, and never for the author', () => {
    given().when(viewBy('reader')).emits(event('PostViewed', ids));
    given(event('PostViewed', ids)).when(viewBy('reader')).emits();
    given().when(viewBy('author')).emits();
  });
});

describe('a comment', () => {
  const own = { commentId: 'comment', authorId: 'writer', postId: 'post', postAuthorId: 'host' };
  const given = decider(Comment.stream(own.commentId));
  const text = (content) => ({ content, mentionedIds: [] });
  const add = (state) => Comment.add(state, own, text('One'));
  const edit = (memberId, content) => (state) => Comment.edit(state, memberId, text(content));
  const remove = (memberId) => (state) => Comment.remove(state, memberId);
  const [added, deleted] = [
    event('CommentAdded', { ...own, ...text('One') }),
    event('CommentDeleted', { ...own, withReplies: false }),
  ];

  it('is edited by its author alone, while it stands', () => {
    given().when(add).emits(added);
    given(added)
      .when(edit('writer', 'Two'))
      .emits(event('CommentEdited', { ...own, ...text('Two') }));
    given(added).when(edit('host', 'Two')).refuses('FORBIDDEN');
    given(added, deleted).when(edit('writer', 'Two')).refuses('NOT_FOUND');
  });

  it("is deleted by its author or the post's", () => {
    given(added).when(remove('writer')).emits(deleted);
    given(added).when(remove('host')).emits(deleted);
    given(added).when(remove('reader')).refuses('FORBIDDEN');
  });

  it('emits nothing for a repeated command', () =>
    expectRepeatsToEmitNothing(Comment.stream(own.commentId), [
      add,
      edit('writer', 'One'),
      edit('writer', 'Two'),
      remove('host'),
      Comment.discard,
    ]));
});
