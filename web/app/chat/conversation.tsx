import { dataOf } from 'kith/client';
import { ArrowLeft } from 'lucide';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import type { Values } from '../../shared/form.tsx';
import { type Loading, useLoad } from '../../shared/load.ts';
import { Empty, Loaded } from '../../shared/loaded.tsx';
import { Screen } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { useStore } from '../../shared/store.ts';
import { chat, ignore, isInView, useLive } from '../live.ts';
import { Attachments, upload } from '../parts/attachments.tsx';
import { Icon } from '../parts/icon.tsx';
import { LoadedScreen } from '../parts/loaded-screen.tsx';
import { Avatar, type Someone } from '../parts/person.tsx';
import { isolated } from '../parts/words.tsx';
import { ReplyBox } from '../parts/writing.tsx';
import type { ScreenProps } from '../screens.ts';
import { ConversationMenu } from './conversation-menu.tsx';
import { type Conversation, faceOf } from './conversations.tsx';
import { Bubble, UnsentBubble } from './message.tsx';
import { type Message, outbox, send } from './outbox.ts';
import { useTyping } from './typing.ts';
import { useMessages } from './use-messages.ts';

/** Without one, the focus would bring up a keyboard over the messages. */
export const HAS_MOUSE = matchMedia('(hover: hover)').matches;

function receiptFor({ sequence, senderId }: Message, { type, members }: Conversation): string {
  const readers = members.filter(({ id, readSequence }) => id !== senderId && readSequence >= sequence);
  if (readers.length === 0) return 'Sent';
  return type === 'group' ? `Seen by ${readers.length}` : 'Seen';
}

function Thread({ conversation }: { conversation: Conversation }): VNode {
  const { id, type, members } = conversation;
  const me = useMe();
  const { pages, shown, keep } = useMessages(id);
  const [typistIds, announceTyping] = useTyping(id);
  const typists = members.filter((member) => typistIds.includes(member.id));
  const unsent = useStore(outbox).filter(
    (each) =>
      each.conversationId === id && !shown.some((sent) => sent.clientMessageId === each.clientMessageId),
  );
  const myLast = shown.find(({ senderId }) => senderId === me.id);

  const newest = shown[0]?.sequence;
  const canRead = [useStore(chat.isConnected), useStore(isInView)].every(Boolean);
  useEffect(() => {
    if (newest && canRead) chat.hub.invoke('MarkRead', id, newest).catch(ignore);
  }, [newest, canRead]);

  async function write(content: string, api: Writes, values: Values): Promise<void> {
    send({ conversationId: id, content, mediaIds: await upload(values, api, 'message') });
  }

  const bubble = (message: Message): VNode => (
    <Bubble
      key={message.id}
      message={message}
      isInGroup={type === 'group'}
      receipt={message === myLast ? receiptFor(message, conversation) : undefined}
      onChange={keep}
    />
  );
  return (
    <>
      <div class="thread">
        <Loaded from={pages}>
          {({ next }) => (
            <div class="stack" role="log" aria-label="Messages">
              {next && (
                <Button class="more" onPress={pages.more}>
                  Show earlier messages
                </Button>
              )}
              {shown.length + unsent.length === 0 && <Empty>No messages yet.</Empty>}
              {shown.toReversed().map(bubble)}
              {unsent.map((message) => (
                <UnsentBubble key={message.clientMessageId} message={message} />
              ))}
            </div>
          )}
        </Loaded>
      </div>
      <p class="muted typing" role="status">
        {typists.map(({ fullName }) => `${isolated(fullName)} is typing… `)}
      </p>
      <ReplyBox
        draft={`chat:${id}`}
        label="Write a message"
        autofocus={HAS_MOUSE}
        onInput={announceTyping}
        onSend={write}
      >
        <Attachments purpose="message" />
      </ReplyBox>
    </>
  );
}

function useConversation(conversationId: string): Loading<Conversation> {
  const params = { path: { conversationId } };
  const loading = useLoad(() => dataOf(kith.GET('/api/Chat/conversations/{conversationId}', { params })), []);
  const isThis = (event: { conversationId: string }): boolean => event.conversationId === conversationId;

  function noteReceipt({ userId, sequence }: { userId: string; sequence: number }): void {
    loading.update((shown) => ({
      ...shown,
      members: shown.members.map((each) => (each.id === userId ? { ...each, readSequence: sequence } : each)),
    }));
  }

  useLive(
    chat,
    {
      MessageRead: (receipt) => isThis(receipt) && noteReceipt(receipt),
      ConversationUpdated: (event) => isThis(event) && loading.reload(),
      ReceiveMessage: (message) => isThis(message) && loading.data?.isRequest && loading.reload(),
    },
    loading.reload,
  );
  return loading;
}

export function ConversationLead({ face }: { face: Someone }): VNode {
  return (
    <>
      <a class="button quiet round" href="/chat" aria-label="All conversations">
        <Icon of={ArrowLeft} />
      </a>
      <Avatar of={face} />
    </>
  );
}

export function ConversationScreen({ params: { conversationId = '' } }: ScreenProps): VNode {
  const me = useMe();
  const loading = useConversation(conversationId.toLowerCase());
  const params = { path: { conversationId } };
  const accept = (api: Writes): Promise<void> =>
    dataOf(api.POST('/api/Chat/conversations/{conversationId}/accept', { params })).then(loading.reload);

  function show(conversation: Conversation): VNode {
    const face = faceOf(conversation, me.id);
    const menu = <ConversationMenu conversation={conversation} onChange={loading.reload} />;
    return (
      <section class="card conversation">
        <Screen title={face.fullName} lead={<ConversationLead face={face} />} actions={menu}>
          {conversation.isRequest && (
            <p class="row note">
              <span class="grow">They will not know that you have read this until you accept or reply.</span>
              <Button onPress={accept}>Accept</Button>
            </p>
          )}
          <Thread conversation={conversation} />
        </Screen>
      </section>
    );
  }

  return <LoadedScreen from={loading}>{show}</LoadedScreen>;
}
