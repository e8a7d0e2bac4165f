import fc from 'fast-check';
import { STEPS } from './leak-steps.ts';
import { isLongRun } from './runs.ts';

export const MEMBERS = 6;

export const step = (act, by, other = (by + 1) % MEMBERS, audience = 'Public', back = 0) => ({
  act,
  by,
  other,
  audience,
  back,
});

/** Steps that make something come more often than those that take something away. */
const WEIGHTS = { befriend: 5, post: 5, story: 3, share: 3, comment: 3, block: 2, hide: 2, setAudience: 2 };

const member = fc.nat(MEMBERS - 1);

const anyStep = fc
  .tuple(
    fc.constantFrom(...Object.keys(STEPS).flatMap((act) => Array(WEIGHTS[act] ?? 1).fill(act))),
    member,
    fc.integer({ min: 1, max: MEMBERS - 1 }),
    fc.constantFrom('Public', 'Public', 'Friends', 'Friends', 'OnlyMe', 'Custom'),
    fc.nat(5),
  )
  .map(([act, by, distance, audience, back]) => step(act, by, (by + distance) % MEMBERS, audience, back));

export const anyHistory = fc.noBias(fc.array(anyStep, { maxLength: isLongRun ? 90 : 25, size: 'max' }));

const [author, friend, follower, blocked, suspended, closed] = [0, 1, 2, 3, 4, 5];

/** Written so that each clause of the audience rule, and each check on sending, is for something the only guard. */
export const EVERY_CLAUSE = [
  ...[friend, blocked, suspended, closed].map((other) => step('befriend', author, other)),
  step('befriend', friend, blocked),
  step('follow', follower, author),
  step('story', author),
  step('expire', author),

  step('photo', author, blocked),
  ...[blocked, suspended, closed].flatMap((by) => [step('react', by), step('save', by)]),
  ...[blocked, suspended, closed, follower].map((by) => step('comment', by, friend)),
  step('hide', author),
  step('comment', friend),
  step('delete', friend),
  step('post', author, follower, 'Friends'),
  step('tagTooLate', author),
  step('react', friend),
  step('comment', friend, follower),
  step('share', friend),
  step('post', author, friend, 'OnlyMe'),
  step('delete', author),
  step('post', author, friend, 'OnlyMe'),
  step('photo', author, follower),
  step('save', follower),
  step('setAudience', author, friend, 'Friends'),
  step('reword', author),
  step('post', author, friend),
  step('hide', author),
  step('heldPost', author, friend),
  ...[blocked, suspended, closed].map((by) => step('post', by, author)),

  ...['Friends', 'OnlyMe', 'Custom', 'Public'].map((audience) => step('story', author, follower, audience)),
  step('watch', blocked),
  step('story', author),
  step('archive', author),
  step('story', author),
  step('hide', author),
  step('heldStory', author),

  step('blog', author, friend, 'OnlyMe'),
  step('blog', author),
  step('blogComment', blocked),
  step('message', author, friend),
  step('hide', author),
  step('message', blocked, author),
  step('groupMessage', blocked, follower),
  step('call', author, blocked),
  step('ticket', author),
  step('askAssistant', author),

  step('block', author, blocked),
  step('block', follower, suspended),
  step('suspend', suspended),
  step('close', closed),
  step('post', author, blocked),
  step('groupMessage', friend, follower),
  step('reply', blocked),
];

const [owner, near, stranger, quiet, shy, leaver] = [0, 1, 2, 3, 4, 5];

/** The same for members' controls, and for what is sent without being kept. */
export const EVERY_CONTROL = [
  ...[near, quiet, shy].map((other) => step('befriend', owner, other)),
  step('befriend', near, stranger),
  step('avatar', leaver),
  step('photoStory', quiet, owner, 'Friends'),
  step('post', quiet, owner),
  step('share', near),
  step('mute', owner, quiet),
  step('post', quiet, owner),
  step('post', near, owner),
  step('hideFromFeed', owner),
  step('post', near, stranger),
  step('muteWord', owner),
  step('removeTag', stranger),

  step('post', owner, leaver),
  step('subscribe', shy),
  step('comment', near),
  step('replyToComment', stranger),
  step('delete', near, owner, 'Public', 1),
  step('comment', leaver),
  step('replyToComment', near),
  step('limitComments', owner, near, 'Friends'),
  step('comment', stranger),

  step('groupMessage', owner, stranger),
  step('leaveGroup', quiet),
  step('addToGroup', owner, quiet),
  step('addToGroup', owner, stranger),
  step('removeFromGroup', owner, near),
  step('reply', owner),
  step('blockInCall', leaver, owner),
  step('block', leaver, stranger),
  step('type', leaver),
  step('comeOnline', leaver),

  step('choosePrivacy', shy, owner, 'OnlyMe'),
  step('readConversation', shy),
  step('comeOnline', shy),
  step('message', owner, shy),
  step('choosePrivacy', near, owner, 'Friends'),
  step('message', leaver, near),
  step('call', quiet, near),
  step('message', near, quiet),
  step('call', quiet, near),
  step('photoStory', near, owner, 'Friends'),
  step('unfriend', near, stranger),
];
