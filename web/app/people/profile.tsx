import { dataOf, type Schemas } from 'kith/client';
import { Briefcase, GraduationCap, Link, MapPin } from 'lucide';
import type { VNode } from 'preact';
import { Written } from '../../shared/display.tsx';
import { useList, useLoad } from '../../shared/load.ts';
import { Listed, Paged } from '../../shared/loaded.tsx';
import { chosen, Screen, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { useNewsOf } from '../live.ts';
import { Cover, Facts } from '../parts/cover.tsx';
import { isId, LoadedScreen } from '../parts/loaded-screen.tsx';
import { Medium } from '../parts/media.tsx';
import { Avatar, Person } from '../parts/person.tsx';
import { counted } from '../parts/words.tsx';
import { PostList } from '../posts/post-list.tsx';
import type { ScreenProps } from '../screens.ts';
import { Relationship } from './relationship.tsx';

const TABS = { posts: 'Posts', photos: 'Photos', tagged: 'Tagged', friends: 'Friends' };

const loadProfile = (name = ''): Promise<Schemas['Profile']> =>
  isId(name)
    ? dataOf(kith.GET('/api/Authentication/user/{userId}', { params: { path: { userId: name } } }))
    : dataOf(
        kith.GET('/api/Authentication/user/by-username/{username}', { params: { path: { username: name } } }),
      );

function Posts({ userId, tab }: { userId: string; tab: 'posts' | 'tagged' }): VNode {
  const posts = useList(
    (place) => kith.page(`/api/Post/users/{userId}/${tab}`, { params: { path: { userId } } }, place),
    [tab],
  );
  return <PostList from={posts} empty="No posts to show." />;
}

function Photos({ userId }: { userId: string }): VNode {
  const posts = useList(
    (place) => kith.page('/api/Post/users/{userId}/media', { params: { path: { userId } } }, place),
    [],
  );
  return (
    <Paged from={posts} empty="No photos to show.">
      {(items) => (
        <div class="photos">
          {items.flatMap(({ id, media }) =>
            media.map((each) => (
              <a key={each.id} href={`/posts/${id}`}>
                <Medium of={each} isSmall />
              </a>
            )),
          )}
        </div>
      )}
    </Paged>
  );
}

function TheirFriends({ userId }: { userId: string }): VNode {
  const friends = useList(
    (place) => kith.page('/api/Friendship/users/{userId}/friends', { params: { path: { userId } } }, place),
    [],
  );
  return (
    <Listed from={friends} empty="No friends to show." class="card columns">
      {(friend) => <Person key={friend.id} of={friend} note={`@${friend.userName}`} />}
    </Listed>
  );
}

export function Profile({ params, query }: ScreenProps): VNode {
  const me = useMe();
  const tab = chosen(TABS, query.tab);
  const loading = useLoad(() => loadProfile(params.name), []);
  useNewsOf(loading.data?.id, loading.reload);

  function show(profile: Schemas['Profile']): VNode {
    const { id, fullName, username, bio, friendsCount, mutualFriendsCount, followersCount } = profile;
    const numbers = [
      `@${username}`,
      friendsCount > 0 && counted(friendsCount, 'friend'),
      id !== me.id && mutualFriendsCount > 0 && `${mutualFriendsCount} in common`,
      followersCount > 0 && counted(followersCount, 'follower'),
    ];
    return (
      <>
        <section class="card">
          <Cover id={id} url={profile.wallpaperUrl} />
          <Avatar of={profile} size="large" />
          <Screen title={fullName}>
            <p class="muted">{numbers.filter(Boolean).join(' · ')}</p>
            {bio && <Written>{bio}</Written>}
            <Facts
              of={[
                [MapPin, profile.location],
                [Briefcase, profile.work],
                [GraduationCap, profile.education],
                [Link, profile.website],
              ]}
            />
            {id === me.id ? (
              <p>
                <a class="button" href="/settings/profile">
                  Edit your profile
                </a>
              </p>
            ) : (
              <Relationship profile={profile} onChange={loading.reload} />
            )}
          </Screen>
        </section>
        <Tabs name="tab" options={TABS} current={tab} />
        {(tab === 'posts' || tab === 'tagged') && <Posts userId={id} tab={tab} />}
        {tab === 'photos' && <Photos userId={id} />}
        {tab === 'friends' &&
          (profile.canSeeFriends ? (
            <TheirFriends userId={id} />
          ) : (
            <p class="muted">Their friends are not shown to you.</p>
          ))}
      </>
    );
  }

  return <LoadedScreen from={loading}>{show}</LoadedScreen>;
}
