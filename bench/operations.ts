import { CAPTION } from './world.ts';

// Each gives a function that gives the next request, rotating over the members.

export function rotating(items) {
  let turn = 0;
  return () => items[turn++ % items.length];
}

const by = (members, request) => {
  const nextMember = rotating(members);
  return () => {
    const member = nextMember();
    return { member, ...request(member) };
  };
};

const isPageOfPosts = (posts) => posts.length === 20 && posts.every(({ caption }) => caption === CAPTION);

export const homeFeed = ({ members }, more = '') =>
  by(members, ({ id }) => ({
    path: `/api/Post/feed/home?userId=${id}&limit=20${more}`,
    isRight: isPageOfPosts,
  }));

export const ownPosts = ({ members }) =>
  by(members, ({ id }) => ({ path: `/api/Post/users/${id}/posts`, isRight: isPageOfPosts }));

export function onePost({ members, posts }) {
  const nextPost = rotating(posts);
  return by(members, () => {
    const { id } = nextPost();
    return { path: `/api/Post/${id}`, isRight: (post) => post.id === id && post.caption === CAPTION };
  });
}

export const notifications = ({ members }) =>
  by(members, ({ id }) => ({
    path: '/api/notification/paged?pageSize=20',
    isRight: ({ items }) => items.length === 20 && items.every(({ userId }) => userId === id),
  }));

/** Pairs of a member and a post that they have not liked: strangers to its author, from across the ring. */
export function freshLikes({ members, posts }) {
  const placeOf = new Map(members.map((member, place) => [member, place]));
  let turn = 0;
  return () => {
    const post = posts[turn % posts.length];
    const distance = post.author.friends.length / 2 + 1 + Math.floor(turn++ / posts.length);
    return { post, member: members[(placeOf.get(post.author) + distance) % members.length] };
  };
}

export const like = (nextPair) => () => {
  const { member, post } = nextPair();
  const path = `/api/Post/${post.id}/reactions`;
  return {
    member,
    method: 'POST',
    path,
    body: { type: 'Like' },
    status: 201,
    isRight: ({ type }) => type === 'Like',
  };
};

export const newPost = ({ members }) =>
  by(members, ({ id }) => ({
    method: 'POST',
    path: `/api/Post/users/${id}`,
    body: { caption: CAPTION },
    status: 201,
    isRight: ({ caption, author }) => caption === CAPTION && author.id === id,
  }));

/** The reads come first, since the writes add to what there is to read. */
export const standard = (world, nextLike = freshLikes(world)) => [
  { key: 'feed', name: 'Home feed, 20 posts', next: homeFeed(world), peer: 51, target: () => 10 },
  {
    key: 'previews',
    name: 'The same with previews',
    next: homeFeed(world, '&includePreviews=true'),
    peer: '',
    target: ({ feed = 10 }) => Number((1.5 * feed).toFixed(1)),
  },
  { key: 'read', name: 'One post', next: onePost(world), peer: 7, target: () => 2.5 },
  { key: 'notifications', name: 'Notifications, 20', next: notifications(world), peer: 48, target: () => 5 },
  { key: 'like', name: 'A like, with its notification', next: like(nextLike), peer: 35, target: () => 5 },
  {
    key: 'post',
    name: 'A text post, until it is in every feed',
    next: newPost(world),
    peer: 775,
    target: () => 7,
  },
];

/** Six home feeds and three members' own posts to each new post. */
export function mix(world) {
  const [feed, posts, post] = [homeFeed(world), ownPosts(world), newPost(world)];
  const nextKind = rotating([feed, posts, feed, feed, posts, feed, post, feed, posts, feed]);
  return () => nextKind()();
}
