import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Written } from '../../shared/display.tsx';
import { navigate } from '../../shared/router.tsx';
import { useMe } from '../../shared/signed-in.tsx';
import { Menu } from '../parts/dialog.tsx';
import { edit } from '../parts/edit.tsx';
import { LinkedText } from '../parts/linked-text.tsx';
import { Gallery } from '../parts/media.tsx';
import { Avatar } from '../parts/person.tsx';
import { chooseReaction, EMOJI, type Reaction } from '../parts/reactions.tsx';
import { block, report } from '../parts/safety.tsx';
import { Ago } from '../parts/words.tsx';
import { discard, type Message, type Unsent } from './outbox.ts';

interface BubbleProps {
  readonly message: Message;
  readonly isInGroup: boolean;
  /** Such as "Seen". */
  readonly receipt: string | undefined;
  readonly onChange: (message: Message) => void;
}

export function Bubble({ message, isInGroup, receipt, onChange }: BubbleProps): VNode {
  const me = useMe();
  const { id, sender, content, reactions } = message;
  const isMine = sender.id === me.id;
  const params = { path: { messageId: id } };
  const myReaction = reactions.find(({ userId }) => userId === me.id)?.type ?? null;

  const react = (type: Reaction | null, api: Writes): Promise<unknown> =>
    type
      ? dataOf(api.POST('/api/Chat/messages/{messageId}/reactions', { params, body: { type } }))
      : dataOf(api.DELETE('/api/Chat/messages/{messageId}/reactions', { params }));
  const save = (text: string, api: Writes): Promise<void> =>
    dataOf(api.PUT('/api/Chat/messages/{messageId}', { params, body: { content: text } })).then(onChange);
  const unsend = (api: Writes): Promise<unknown> =>
    dataOf(api.DELETE('/api/Chat/messages/{messageId}', { params }));

  const choices = [
    { label: 'React', onPress: () => chooseReaction(myReaction, react) },
    isMine && edit(content, save),
    isMine ? { label: 'Unsend', confirm: 'Unsend it for everyone?', onPress: unsend } : report('Message', id),
    !isMine && isInGroup && block(sender, () => navigate('/chat')),
  ];
  return (
    <article class={isMine ? 'message mine' : 'message'}>
      {!isMine && <Avatar of={sender} size="small" />}
      <div class="bubble">
        <bdi class={isInGroup && !isMine ? 'name' : 'visually-hidden'}>{sender.fullName}</bdi>
        {message.storyId && <small>About a story</small>}
        <Gallery media={message.media} />
        {content && <LinkedText text={content} />}
        <small>
          {reactions.map(({ type }) => EMOJI[type]).join('')} <Ago at={message.createdAt} />
          {message.editedAt && ' · edited'}
          {receipt && ` · ${receipt}`}
        </small>
      </div>
      <Menu label="Message options" choices={choices} />
    </article>
  );
}

export function UnsentBubble({ message: { clientMessageId, content, refusal } }: { message: Unsent }): VNode {
  return (
    <article class="message mine unsent">
      <div class="bubble">
        <Written>{content}</Written>
        <small role={refusal ? 'alert' : undefined}>{refusal ? `Not sent. ${refusal}` : 'Sending…'}</small>
      </div>
      {refusal && <Button onPress={() => discard(clientMessageId)}>Discard</Button>}
    </article>
  );
}
