import { expect } from 'chai';
import * as Media from '../../src/domain/media.ts';
import * as Moderation from '../../src/domain/moderation/moderation.ts';
import * as Response from '../../src/domain/stories/response.ts';
import * as Story from '../../src/domain/stories/story.ts';
import { decider, event, expectRepeatsToEmitNothing } from '../support/decider.ts';

describe('a story', () => {
  const ids = { storyId: 'story', authorId: 'owner' };
  const given = decider(Story.stream('story'));
  const created = event('StoryCreated', ids);

  it('is archived once, by its owner or by time', () => {
    const archived = event('StoryArchived', { ...ids, byOwner: true });
    given(created)
      .when((story) => Story.archive(story, 'owner'))
      .emits(archived);
    given(created)
      .when((story) => Story.archive(story, 'other'))
      .refuses('FORBIDDEN');
    given(created, archived)
      .when((story) => Story.archive(story, 'owner'))
      .refuses('CONFLICT');
    given(created, archived).when(Story.expire).emits();
  });

  it('keeps its viewers until it has been archived', () => {
    given(created).when(Story.forgetViewers).emits();
    given(created, event('StoryArchived', ids))
      .when(Story.forgetViewers)
      .emits(event('StoryViewersForgotten', ids));
  });
});

describe('a response to a story', () => {
  const ids = { storyId: 'story', authorId: 'owner', memberId: 'viewer' };
  const stream = Response.stream(ids);
  const viewFor = (seconds) => (state) => Response.view(state, ids, seconds, 10);

  it('grades a view by the share of the story that it covered', () => {
    expect([0, 3, 4, 7, 8, 99].map((seconds) => Response.qualityOf(seconds, 10.9))).to.deep.equal([
      'Low',
      'Low',
      'Medium',
      'Medium',
      'High',
      'High',
    ]);
  });

  it('records only a longer view than before', () => {
    const seen = decider(stream)(event('StoryViewed', { ...ids, durationSeconds: 5, quality: 'Medium' }));
    seen.when(viewFor(4)).emits();
    seen
      .when(viewFor(9))
      .emits(event('StoryViewed', { ...ids, durationSeconds: 9, quality: 'High', improves: 'Medium' }));
  });

  it('emits nothing for a repeat', () => {
    const reactions = Response.REACTIONS.map((reaction) => (state) => Response.react(state, ids, reaction));
    expectRepeatsToEmitNothing(stream, [viewFor(0), viewFor(5), viewFor(9), ...reactions]);
  });
});

describe('a file', () => {
  const ids = { mediaId: 'file', ownerId: 'owner', use: 'Post', itemId: 'post' };

  it('stays deleted when its processing ends late', () => {
    const deleted = decider(Media.stream('file'))(
      event('MediaUploaded', { ...ids, kind: 'image' }),
      event('MediaDeleted', ids),
    );
    deleted.when((media) => Media.finish(media, {})).emits();
    deleted.when((media) => Media.fail(media, 'Late')).emits();
  });
});

describe('a verdict', () => {
  const target = { targetType: 'Post', targetId: 'post', ownerId: 'owner' };
  const given = decider(Moderation.stream(target));
  const found = (severity) => ({ severity, score: 0.5, reasons: [] });
  const screen = (revision, severity) => (state) =>
    Moderation.screen(state, target, revision, found(severity));
  const screened = (revision, severity, approved) =>
    event('ItemScreened', { ...target, revision, approved, ...found(severity) });

  it('rejects only what is of high severity', () => {
    given()
      .when(screen(0, 'medium'))
      .emits(screened(0, 'medium', true));
    given()
      .when(screen(0, 'high'))
      .emits(screened(0, 'high', false));
  });

  it('never displaces one on the same or a newer revision', () => {
    given(screened(2, 'high', false))
      .when(screen(1, 'none'))
      .emits();
    given(screened(2, 'none', true))
      .when(screen(2, 'high'))
      .emits();
  });
});
