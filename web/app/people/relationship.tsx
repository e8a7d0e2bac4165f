import { dataOf, type Schemas } from 'kith/client';
import { MessageCircle } from 'lucide';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Badge } from '../../shared/display.tsx';
import { href, navigate } from '../../shared/router.tsx';
import { Menu } from '../parts/dialog.tsx';
import { Icon } from '../parts/icon.tsx';
import type { Someone } from '../parts/person.tsx';
import { block, mute, report, unmute } from '../parts/safety.tsx';
import { isolated } from '../parts/words.tsx';

export const askToBeFriends = (api: Writes, toUserId: string): Promise<unknown> =>
  dataOf(api.POST('/api/Friendship/send-request', { body: { toUserId } }));

export const answerRequest = (
  api: Writes,
  answer: 'accept' | 'decline' | 'cancel',
  friendshipId: number,
): Promise<unknown> => dataOf(api.POST(`/api/Friendship/${answer}-request`, { body: { friendshipId } }));

export function MessageLink({ to }: { to: Someone }): VNode {
  return (
    <a class="button round" href={href('/chat/new', { to: to.id })} aria-label={`Message ${to.fullName}`}>
      <Icon of={MessageCircle} />
    </a>
  );
}

/** What one member can do about another. */
export function Relationship({
  profile,
  onChange,
}: {
  profile: Schemas['Profile'];
  onChange: () => unknown;
}): VNode {
  const { id, fullName } = profile;
  const { status, friendshipId, isFollowing, isMuted } = profile.relationship;
  const params = { path: { userId: id } };

  const answer = (kind: 'accept' | 'decline' | 'cancel') => (api: Writes) =>
    answerRequest(api, kind, friendshipId ?? 0).finally(onChange);
  const unfriend = (api: Writes): Promise<unknown> =>
    dataOf(api.POST('/api/Friendship/unfriend', { body: { userId2: id } })).finally(onChange);
  const toggleFollowing = (api: Writes): Promise<unknown> =>
    (isFollowing
      ? dataOf(api.DELETE('/api/Follow/{userId}', { params }))
      : dataOf(api.POST('/api/Follow/{userId}', { params }))
    ).finally(onChange);

  const choices = [
    status === 'Friends' && {
      label: 'Unfriend',
      confirm: `Unfriend ${isolated(fullName)}?`,
      onPress: unfriend,
    },
    report('Member', id),
    isMuted
      ? { label: `Unmute ${isolated(fullName)}`, onPress: (api: Writes) => unmute(id, api).finally(onChange) }
      : mute(profile, onChange),
    block(profile, () => navigate('/')),
  ];
  return (
    <div class="row">
      {status === 'None' && (
        <Button class="primary" onPress={(api) => askToBeFriends(api, id).finally(onChange)}>
          Add friend
        </Button>
      )}
      {status === 'PendingSent' && <Button onPress={answer('cancel')}>Withdraw request</Button>}
      {status === 'PendingReceived' && (
        <>
          <Button class="primary" onPress={answer('accept')}>
            Accept request
          </Button>
          <Button onPress={answer('decline')}>Decline</Button>
        </>
      )}
      {status === 'Friends' && <Badge tone="good">Friends</Badge>}
      {isMuted && <Badge>Muted</Badge>}
      {(status !== 'Friends' || isFollowing) && (
        <Button onPress={toggleFollowing}>{isFollowing ? 'Unfollow' : 'Follow'}</Button>
      )}
      <MessageLink to={profile} />
      <Menu label="Profile options" choices={choices} />
    </div>
  );
}
