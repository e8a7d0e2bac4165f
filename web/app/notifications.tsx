import { dataOf, type Schemas } from 'kith/client';
import { Bell } from 'lucide';
import type { VNode } from 'preact';
import type { Writes } from '../shared/action.ts';
import { Button } from '../shared/button.tsx';
import { sameOrigin, Written } from '../shared/display.tsx';
import { useList } from '../shared/load.ts';
import { Listed } from '../shared/loaded.tsx';
import { Screen } from '../shared/router.tsx';
import { kith } from '../shared/session.ts';
import { ignore, notifications, useLive } from './live.ts';
import { Icon } from './parts/icon.tsx';
import { Avatar } from './parts/person.tsx';
import { Ago } from './parts/words.tsx';

/** The sender's name stands out, and keeps its own direction. */
function Sentence({ text, name }: { text: string; name: string | undefined }): VNode {
  const start = name ? text.indexOf(name) : -1;
  if (!name || start < 0) return <Written>{text}</Written>;
  return (
    <p>
      {text.slice(0, start)}
      <bdi class="name">{name}</bdi>
      {text.slice(start + name.length)}
    </p>
  );
}

function Row({ group }: { group: Schemas['NotificationGroup'] }): VNode {
  const {
    senders: [sender],
    title,
    message,
    excerpt,
    thumbnailUrl,
    actionUrl,
    isRead,
  } = group;

  function markRead(): void {
    if (!isRead)
      kith
        .PUT('/api/notification/mark-all-read', { body: { notificationIds: group.notificationIds } })
        .catch(ignore);
  }

  return (
    <a class={isRead ? 'item' : 'item unread'} href={actionUrl} onClick={markRead}>
      {sender ? (
        <Avatar of={sender} />
      ) : (
        <span class="avatar add">
          <Icon of={Bell} />
        </span>
      )}
      <div class="grow">
        {!isRead && <span class="visually-hidden">Unread: </span>}
        {!sender && <strong dir="auto">{title}</strong>}
        <Sentence text={message} name={sender?.fullName} />
        <p class="muted one-line">
          <Ago at={group.createdAt} /> {excerpt && '· '}
          <bdi>{excerpt}</bdi>
        </p>
      </div>
      {thumbnailUrl && <img src={sameOrigin(thumbnailUrl)} alt="" />}
    </a>
  );
}

export function Notifications(): VNode {
  const groups = useList((place) => kith.page('/api/notification/grouped', {}, place), []);
  useLive(
    notifications,
    { ReceiveNotification: groups.reload, NotificationDeleted: groups.reload },
    groups.reload,
  );
  const markAll = (api: Writes): Promise<void> =>
    dataOf(api.PUT('/api/notification/mark-all-read', { body: {} })).then(groups.reload);

  return (
    <Screen title="Notifications" actions={<Button onPress={markAll}>Mark all read</Button>}>
      <Listed from={groups} empty="Nothing has happened yet." class="card rows">
        {(group) => <Row key={group.id} group={group} />}
      </Listed>
    </Screen>
  );
}
