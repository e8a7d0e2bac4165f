import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Field } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { chosen, href, navigate, Screen, Tabs, useAddress } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { useStore } from '../../shared/store.ts';
import { badges, Count } from '../badges.tsx';
import { chat, useLive } from '../live.ts';
import { openDialog } from '../parts/dialog.tsx';
import { FriendPicker } from '../parts/friend-picker.tsx';
import { Avatar, type Someone } from '../parts/person.tsx';
import { Ago } from '../parts/words.tsx';
import type { ScreenProps } from '../screens.ts';
import type { Message } from './outbox.ts';

export type Conversation = Schemas['Conversation'];

/** The other member, or the group as if it were one. */
export function faceOf({ id, type, name, members }: Conversation, myId: string): Someone {
  const other = type === 'direct' && members.find((member) => member.id !== myId);
  return other || { id, fullName: name ?? 'Conversation' };
}

function Row({ conversation }: { conversation: Conversation }): VNode {
  const me = useMe();
  const { id, lastMessage, unreadCount } = conversation;
  const face = faceOf(conversation, me.id);
  return (
    <a class="item" href={`/chat/${id}`} aria-current={useAddress().path === `/chat/${id}`}>
      <Avatar of={face} />
      <div class="grow">
        <bdi class="name">{face.fullName}</bdi>
        {lastMessage && (
          <p class="muted one-line">
            <Ago at={lastMessage.createdAt} /> · {lastMessage.senderId === me.id && 'You: '}
            <bdi>{lastMessage.content || 'An attachment'}</bdi>
          </p>
        )}
      </div>
      <Count of={unreadCount} />
    </a>
  );
}

const FILTERS = {
  inbox: { isRequest: false },
  requests: { isRequest: true },
  archived: { isArchived: true },
};

export function ConversationList({ folder = 'inbox' }: { folder?: keyof typeof FILTERS }): VNode {
  const me = useMe();
  const list = useList(
    (place) => kith.page('/api/Chat/conversations', { params: { query: FILTERS[folder] } }, place),
    [folder],
  );

  function noteMessage(lastMessage: Message): unknown {
    const known = list.data?.items.find(({ id }) => id === lastMessage.conversationId);
    if (!known || folder !== 'inbox') return list.reload();
    const unreadCount = known.unreadCount + (lastMessage.senderId === me.id ? 0 : 1);
    return list.updateItems((items) => [
      { ...known, lastMessage, unreadCount },
      ...items.filter((each) => each !== known),
    ]);
  }

  useLive(
    chat,
    {
      ReceiveMessage: noteMessage,
      MessageRead: ({ userId, conversationId }) =>
        userId === me.id && list.updateItem(conversationId, { unreadCount: 0 }),
      MessageEdited: list.reload,
      MessageDeleted: list.reload,
      ConversationUpdated: list.reload,
    },
    list.reload,
  );

  return (
    <Listed from={list} empty="No conversations here." class="card rows">
      {(conversation) => <Row key={conversation.id} conversation={conversation} />}
    </Listed>
  );
}

function NewConversation(): VNode {
  async function start({ text, texts }: Values, api: Writes): Promise<void> {
    const memberIds = texts('memberIds');
    if (memberIds.length === 0) throw new Error('Choose someone to write to.');
    if (memberIds.length === 1) return navigate(href('/chat/new', { to: memberIds[0] }));
    const { id } = await dataOf(api.POST('/api/Chat/groups', { body: { name: text('name'), memberIds } }));
    navigate(`/chat/${id}`);
  }

  return (
    <Form submit="Start" onSubmit={start}>
      <FriendPicker name="memberIds" />
      <Field label="Name" name="name" hint="Needed if you choose more than one." />
    </Form>
  );
}

export function Conversations({ query }: ScreenProps): VNode {
  const folder = chosen(FILTERS, query.folder);
  const waiting = useStore(badges)?.messageRequests;
  const folders = {
    inbox: 'Inbox',
    requests: waiting ? `Requests (${waiting})` : 'Requests',
    archived: 'Archived',
  };
  const start = (
    <Button class="primary" onPress={() => openDialog('New conversation', <NewConversation />)}>
      New conversation
    </Button>
  );
  return (
    <Screen title="Chat" actions={start}>
      <Tabs name="folder" options={folders} current={folder} />
      <ConversationList folder={folder} />
    </Screen>
  );
}
