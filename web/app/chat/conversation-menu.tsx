import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Form, type Values } from '../../shared/form.tsx';
import { navigate } from '../../shared/router.tsx';
import { useMe } from '../../shared/signed-in.tsx';
import { type Choices, closeDialog, Menu, openDialog } from '../parts/dialog.tsx';
import { FriendPicker } from '../parts/friend-picker.tsx';
import { Person } from '../parts/person.tsx';
import { block, report } from '../parts/safety.tsx';
import type { Conversation } from './conversations.tsx';

const toList = (): void => navigate('/chat');

function groupChoices({ id: groupId, members }: Conversation, myId: string): Choices {
  async function add({ texts }: Values, api: Writes): Promise<void> {
    const body = { memberIds: texts('memberIds') };
    await dataOf(api.POST('/api/Chat/groups/{groupId}/members', { params: { path: { groupId } }, body }));
    closeDialog();
  }
  async function leave(api: Writes): Promise<void> {
    const params = { path: { groupId, userId: myId } };
    await dataOf(api.DELETE('/api/Chat/groups/{groupId}/members/{userId}', { params }));
    toList();
  }

  const list = members.map((member) => <Person key={member.id} of={member} note={member.role} />);
  const form = (
    <Form submit="Add" onSubmit={add}>
      <FriendPicker name="memberIds" except={members.map(({ id }) => id)} />
    </Form>
  );
  const mayAdd = members.some(({ id, role }) => id === myId && role !== 'Member');
  return [
    { label: 'Members', onPress: () => openDialog('Members', list) },
    mayAdd && { label: 'Add friends', onPress: () => openDialog('Add friends', form) },
    { label: 'Leave', confirm: 'Leave this conversation?', onPress: leave },
  ];
}

function directChoices({ members }: Conversation, myId: string): Choices {
  const other = members.find(({ id }) => id !== myId);
  if (!other) return [];
  return [
    { label: 'View profile', onPress: () => navigate(`/profile/${other.id}`) },
    report('Member', other.id),
    block(other, toList),
  ];
}

export function ConversationMenu({
  conversation,
  onChange,
}: {
  conversation: Conversation;
  onChange: () => void;
}): VNode {
  const { id, type, isMuted, isArchived } = conversation;
  const params = { path: { conversationId: id } };
  const ARCHIVE = '/api/Chat/conversations/{conversationId}/archive';

  const mute = (api: Writes): Promise<void> =>
    dataOf(
      api.POST('/api/Chat/conversations/{conversationId}/mute', { params, body: { isMuted: !isMuted } }),
    ).then(onChange);
  const archive = (api: Writes): Promise<void> =>
    (isArchived ? dataOf(api.DELETE(ARCHIVE, { params })) : dataOf(api.POST(ARCHIVE, { params }))).then(
      toList,
    );
  const remove = (api: Writes): Promise<void> =>
    dataOf(api.DELETE('/api/Chat/conversations/{conversationId}', { params })).then(toList);

  const choices = [
    { label: isMuted ? 'Unmute' : 'Mute', onPress: mute },
    { label: isArchived ? 'Take out of the archive' : 'Archive', onPress: archive },
    { label: 'Delete', confirm: 'Delete these messages? The others keep theirs.', onPress: remove },
    ...(type === 'group' ? groupChoices : directChoices)(conversation, useMe().id),
  ];
  return <Menu label="Conversation options" choices={choices} />;
}
