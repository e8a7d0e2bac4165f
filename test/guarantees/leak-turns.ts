import { expect } from 'chai';

const FORBIDDEN = 'forbidden';

export const verdict = (isSeen, isAdmitted) => isSeen && (isAdmitted || FORBIDDEN);

/** An attempt works if the model allows it, and otherwise finds nothing there, or is `FORBIDDEN`. */
export async function attempt(isAllowed, call) {
  const { status, body } = await call;
  if (isAllowed === FORBIDDEN) return void expect(status, 'an act that a setting forbids').to.equal(403);
  if (isAllowed) expect(status, JSON.stringify(body)).to.be.below(300);
  else expect(status, 'an act on something hidden').to.equal(404);
  return isAllowed ? body?.data : undefined;
}

/** Sends a new text, and enters the item in the model if it may be made. */
export async function make({ world, by }, facts, isAllowed, send) {
  const word = world.newWord();
  const made = await attempt(isAllowed, send(world.textWith(word), word));
  if (!made) return undefined;
  const { id = made.storyId, slug, conversationId } = made;
  const mediaId = made.mediaFileId ?? made.media?.[0]?.id;
  const item = { author: by, word, formerWords: [], id, slug, conversationId, mediaId, ...facts };
  world.model.items.push(item);
  return item;
}

/** A step that needs an earlier item, and is passed over if there is none. */
export const on = (kinds, act) => (turn) => {
  const items = turn.model.items.filter((item) => kinds.includes(item.kind) && !item.isDeleted);
  const item = items.at(-1 - (turn.back % items.length));
  return item && act(turn, item, turn.model.sees(turn.by, item));
};

export const asAuthor = (kinds, act) =>
  on(
    kinds,
    (turn, item) =>
      turn.model.sees(item.author, item) && item.author.standing === 'active' && act(turn, item),
  );
