import { GROUPS_MAY_SHOW, GROUPS_MUST_SHOW, groupPostsInFeed } from './leak-groups-expectations.ts';

const by = (author) => (item) => item.author === author;
const under = (parent) => (item) => item.parent === parent;

const friendsOf = (model, viewer) =>
  model.members.filter((member) => model.areFriends(viewer, member) && model.seesMember(viewer, member));

const inCircle = (model, viewer) => (item) =>
  item.author === viewer || model.areFriends(viewer, item.author) || model.isFollowing(viewer, item.author);

const runningStories = (model, viewer) => model.seen(viewer, 'story').filter(({ isOver }) => !isOver);
const publishedBlogs = (model, viewer) =>
  model.seen(viewer, 'blog').filter(({ audience, isHidden }) => audience === 'Public' && !isHidden);

const itself = ({ model, viewer, thing }) => (thing && model.sees(viewer, thing) ? [thing] : []);
const onTopic = (list) => (asked) => (asked.values.tag === asked.topic ? list(asked) : []);
const posts = ({ model, viewer }) => model.seen(viewer, 'post');
const postsAnywhere = (asked) => [...posts(asked), ...asked.model.seen(asked.viewer, 'groupPost')];

/** What each route must show: a service that hid everything would leak nothing. */
export const MUST_SHOW = {
  ...GROUPS_MUST_SHOW,
  '/api/Post/{postId}': itself,
  '/api/Comment/{commentId}': itself,
  '/api/story/{storyId}': itself,
  '/api/Blog/{blogId}': itself,
  '/api/Blog/slug/{slug}': itself,
  '/api/blog-comments/{commentId}': itself,
  '/api/Chat/messages/{messageId}': itself,
  '/api/tickets/{ticketId}': itself,
  '/api/ai-agent/conversations/{conversationId}': itself,
  '/api/Authentication/user/{userId}': ({ thing, isHidden }) => (thing && !isHidden ? [thing] : []),
  '/api/Friendship/friends': ({ model, viewer }) => friendsOf(model, viewer),
  '/api/Search/users': ({ model, viewer }) =>
    model.members.filter(
      (member) => member !== viewer && model.seesMember(viewer, member) && model.finds(viewer, member),
    ),
  '/api/Post/users/{userId}/posts': (asked) => posts(asked).filter(by(asked.thing)),
  '/api/Post/feed/home': (asked) =>
    posts(asked)
      .filter(inCircle(asked.model, asked.viewer))
      .concat(groupPostsInFeed(asked))
      .filter((post) => asked.model.wants(asked.viewer, post)),
  '/api/Post/saved': (asked) =>
    posts(asked).filter(
      ({ savers, audience, author }) =>
        savers?.includes(asked.viewer) && (audience === 'Public' || author === asked.viewer),
    ),
  '/api/Search/posts': postsAnywhere,
  '/api/Hashtags/{tag}/posts': onTopic(postsAnywhere),
  '/api/Comment/post/{postId}': ({ model, viewer, thing }) =>
    model.seen(viewer, 'comment').filter((each) => each.parent === thing && !each.repliesTo),
  '/api/Comment/{commentId}/replies': ({ model, viewer, thing }) =>
    thing && (model.sees(viewer, thing) || model.isPlaceholder(viewer, thing))
      ? model.seen(viewer, 'comment').filter(({ repliesTo }) => repliesTo === thing)
      : [],
  '/api/story/users/{userId}/active': ({ model, viewer, thing }) =>
    runningStories(model, viewer).filter(by(thing)),
  '/api/story/users/{userId}/history': ({ model, viewer }) => model.seen(viewer, 'story').filter(by(viewer)),
  '/api/story/feed/{userId}': ({ model, viewer }) =>
    runningStories(model, viewer).filter(
      ({ author }) => model.areFriends(viewer, author) && !model.hasMuted(viewer, author),
    ),
  '/api/Blog/author/{authorId}': ({ model, viewer, thing }) =>
    publishedBlogs(model, viewer).filter(by(thing)),
  '/api/Search/blogs': ({ model, viewer }) => publishedBlogs(model, viewer),
  '/api/blog-comments/blog/{blogId}': ({ model, viewer, thing }) =>
    model.seen(viewer, 'blogComment').filter(under(thing)),
  '/api/Chat/conversations/{conversationId}/messages': ({ model, viewer, values }) =>
    model.seen(viewer, 'message').filter(({ conversationId }) => conversationId === values.conversationId),
  '/api/Authentication/export': (asked) => posts(asked).filter(by(asked.viewer)),
};

/** Counts that are worked out for each viewer, as `[what the route says, what the model says]`. */
export const MUST_COUNT = {
  '/api/Post/{postId}': ({ taggedUsers }, { model, viewer, thing: { tagged } }) => [
    taggedUsers.length,
    tagged && model.seesMember(viewer, tagged) ? 1 : 0,
  ],
  '/api/Authentication/user/{userId}': (data, asked) => [
    data.postsCount,
    posts(asked).filter(by(asked.thing)).length,
  ],
  '/api/Hashtags/{tag}': (data, asked) => [data.postsCount, postsAnywhere(asked).length],
  '/api/Hashtags/search': (data, asked) => [
    data.find(({ tag }) => tag === asked.topic)?.postsCount ?? 0,
    postsAnywhere(asked).length,
  ],
};

const mutedBy = ({ model, viewer }) => model.members.filter((member) => model.hasMuted(viewer, member));
const unwantedPosts = ({ model, viewer }) => model.all('post').filter((post) => !model.wants(viewer, post));
const mutedStories = (asked) =>
  asked.model.all('story').filter(({ author }) => mutedBy(asked).includes(author));
const undiscoverable = ({ model, viewer }) => model.members.filter((member) => !model.finds(viewer, member));

/** What the viewer may see, but must not be offered here: as an item, or as a notification's sender. */
export const MUST_NOT_LIST = {
  '/api/Post/feed/home': unwantedPosts,
  '/api/story/feed/{userId}': mutedStories,
  '/api/story/feed/{userId}/recommended': mutedStories,
  '/api/notification/paged': mutedBy,
  '/api/notifications': mutedBy,
  '/api/Search/users': undiscoverable,
  '/api/Friendship/suggestions': undiscoverable,
};

const ownBlocks = ({ model, viewer }, thing, secret) =>
  model.hasBlocked(viewer, thing) &&
  thing.standing === 'active' &&
  ![thing.email, thing.location, thing.mutedPhrase].filter(Boolean).includes(secret);

/** A story keeps, for its author, the ids of those whom they chose for it. */
const ownChoice = ({ model, viewer }, thing, secret) =>
  secret === thing.id &&
  model
    .all('story')
    .some(
      ({ author, audience, chosen }) => author === viewer && audience === 'Custom' && chosen.includes(thing),
    );

/** The staff keep their notification of a ticket that has gone with its author. It quotes nothing. */
const ticketNotice = ({ viewer }, thing, secret) =>
  viewer.isStaff && thing.kind === 'ticket' && secret === thing.id;

/** Where a secret may show after all. */
export const MAY_SHOW = {
  ...GROUPS_MAY_SHOW,
  '/api/Comment/{commentId}/replies': ({ model, viewer }, thing, secret) =>
    !secret && model.isPlaceholder(viewer, thing),
  '/api/Moderation/sanctions': ({ viewer }, thing, secret) => thing.author === viewer && secret === thing.id,
  '/api/Mute/words': ({ viewer }, _thing, secret) => secret === viewer?.mutedWord,
  '/api/Friendship/blocked': ownBlocks,
  '/api/Friendship/relationship-status': ownBlocks,
  '/api/story/{storyId}': ownChoice,
  '/api/story/users/{userId}/active': ownChoice,
  '/api/story/users/{userId}/history': ownChoice,
  '/api/story/users/{userId}/archived': ownChoice,
  '/api/story/feed/{userId}': ownChoice,
  '/api/story/feed/{userId}/recommended': ownChoice,
  '/api/notification/paged': ticketNotice,
  '/api/notifications': ticketNotice,
  // A member's own records name, by id alone, whom and what they were addressed to.
  '/api/Authentication/export': ({ viewer }, thing, secret) =>
    secret === thing.id ||
    secret === viewer?.mutedWord ||
    (thing.author === viewer && !thing.isDeleted && secret === thing.word),
};

/** Staff see members, ids, and the words of what was reported or held. */
export const staffMaySee = (thing, secret) =>
  secret !== thing.word
    ? !thing.formerWords?.includes(secret)
    : !thing.kind || thing.kind === 'group' || thing.caseId || thing.isHeld;
