import { dataOf } from 'kith/client';
import type { Writes } from '../../shared/action.ts';
import { TextArea } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { notify } from '../../shared/notices.tsx';
import { type Choice, closeDialog, openDialog } from './dialog.tsx';
import type { Someone } from './person.tsx';
import { isolated } from './words.tsx';

type Reportable =
  'Post' | 'Comment' | 'Story' | 'Message' | 'Blog' | 'BlogComment' | 'Group' | 'Event' | 'Member';

export function report(targetType: Reportable, targetId: string): Choice {
  async function send({ text }: Values, api: Writes): Promise<void> {
    await dataOf(
      api.POST('/api/Moderation/report', { body: { targetType, targetId, reason: text('reason') } }),
    );
    closeDialog();
    notify('Thank you. A moderator will look at it.');
  }

  const form = (
    <Form draft={`report:${targetId}`} submit="Send report" onSubmit={send}>
      <TextArea label="What is wrong?" name="reason" hint="They will not learn who reported it." required />
    </Form>
  );
  return { label: 'Report', onPress: () => openDialog('Report to the moderators', form) };
}

export const block = ({ id, fullName }: Someone, then: () => unknown): Choice => ({
  label: `Block ${isolated(fullName)}`,
  confirm: `Block ${isolated(fullName)}? You will no longer see each other, and any friendship ends.`,
  async onPress(api) {
    await dataOf(api.POST('/api/Friendship/block', { body: { toUserId: id } }));
    notify('Blocked. You can undo it in Settings.');
    await then();
  },
});

export const mute = ({ id, fullName }: Someone, then: () => unknown): Choice => ({
  label: `Mute ${isolated(fullName)}`,
  async onPress(api) {
    await dataOf(api.POST('/api/Mute/users/{userId}', { params: { path: { userId: id } }, body: {} }));
    notify('Muted. They cannot tell, and you can undo it in Settings.');
    await then();
  },
});

export const unmute = (userId: string, api: Writes): Promise<unknown> =>
  dataOf(api.DELETE('/api/Mute/users/{userId}', { params: { path: { userId } } }));

/** All that a member can do against something of another's. `then` follows muting and blocking. */
export const defences = (type: Reportable, id: string, author: Someone, then: () => unknown): Choice[] => [
  report(type, id),
  mute(author, then),
  block(author, then),
];
