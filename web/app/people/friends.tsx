import type { Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { chosen, Screen, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { notifications, useLive } from '../live.ts';
import { Menu } from '../parts/dialog.tsx';
import { Person } from '../parts/person.tsx';
import { block, report } from '../parts/safety.tsx';
import { Ago } from '../parts/words.tsx';
import type { ScreenProps } from '../screens.ts';
import { Invitations } from './invitations.tsx';
import { answerRequest, MessageLink } from './relationship.tsx';
import { Suggestions } from './suggestions.tsx';

function AllFriends(): VNode {
  const friends = useList((place) => kith.page('/api/Friendship/friends', {}, place), []);
  const empty = (
    <>
      No friends yet. <a href="/friends/suggestions">See who you may know.</a>
    </>
  );
  return (
    <Listed from={friends} empty={empty} class="card">
      {(friend) => (
        <Person key={friend.id} of={friend} note={friend.isActive ? 'Online' : friend.location}>
          <MessageLink to={friend} />
        </Person>
      )}
    </Listed>
  );
}

function Requests({ isSent }: { isSent: boolean }): VNode {
  const path = isSent ? '/api/Friendship/sent-requests' : '/api/Friendship/pending-requests';
  const requests = useList((place) => kith.page(path, {}, place), [path]);
  useLive(
    notifications,
    { ReceiveNotification: ({ type }) => type.startsWith('Friend') && requests.reload() },
    requests.reload,
  );

  function row({ friendshipId, fromUser, toUser, message, createdAt }: Schemas['FriendRequest']): VNode {
    const answer = (kind: 'accept' | 'decline' | 'cancel') => (api: Writes) =>
      answerRequest(api, kind, friendshipId).finally(requests.reload);
    return (
      <Person
        key={friendshipId}
        of={isSent ? toUser : fromUser}
        note={message ? <bdi>{message}</bdi> : <Ago at={createdAt} />}
      >
        {isSent ? (
          <Button onPress={answer('cancel')}>Withdraw</Button>
        ) : (
          <div class="row">
            <Button class="primary" onPress={answer('accept')}>
              Accept
            </Button>
            <Button onPress={answer('decline')}>Decline</Button>
            <Menu
              label="Request options"
              choices={[report('Member', fromUser.id), block(fromUser, requests.reload)]}
            />
          </div>
        )}
      </Person>
    );
  }

  return (
    <Listed from={requests} empty="No requests are waiting." class="card">
      {row}
    </Listed>
  );
}

const SECTIONS = {
  all: 'All',
  requests: 'Requests',
  sent: 'Sent',
  suggestions: 'Suggested',
  invitations: 'Invite',
};

export function Friends({ params }: ScreenProps): VNode {
  const section = chosen(SECTIONS, params.section);
  return (
    <Screen title="Friends">
      <Tabs under="/friends" options={SECTIONS} current={section} />
      {section === 'all' && <AllFriends />}
      {(section === 'requests' || section === 'sent') && <Requests isSent={section === 'sent'} />}
      {section === 'invitations' && <Invitations />}
      {section === 'suggestions' && (
        <div class="card">
          <Suggestions limit={20} />
        </div>
      )}
    </Screen>
  );
}
