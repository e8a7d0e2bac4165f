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

export const homeFeed = ({ members }) =>
  by(members, ({ id }) => ({ path: `/api/Post/feed/home?userId=${id}&limit=20`, isRight: isPageOfPosts }));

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
