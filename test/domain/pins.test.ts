import * as Pin from '../../src/domain/posts/pin.ts';
import { decider, event } from '../support/decider.ts';

describe("a profile's pin", () => {
  const given = decider(Pin.stream('ann'));
  const ids = (postId) => ({ postId, authorId: 'ann' });
  const pinned = (postId) => event('PostPinned', ids(postId));
  const unpinned = (postId) => event('PostUnpinned', ids(postId));
  const pin = (postId) => (state) => Pin.pin(state, ids(postId));
  const unpin = (postId) => (state) => Pin.unpin(state, ids(postId));

  it('holds one post, in place of the one before', () => {
    given().when(pin('first')).emits(pinned('first'));
    given(pinned('first')).when(pin('first')).emits();
    given(pinned('first')).when(pin('second')).emits(unpinned('first'), pinned('second'));
    given(pinned('first'), unpinned('first')).when(pin('second')).emits(pinned('second'));
  });

  it('is taken off only the post that has it', () => {
    given(pinned('first')).when(unpin('first')).emits(unpinned('first'));
    given(pinned('first')).when(unpin('second')).emits();
  });
});
