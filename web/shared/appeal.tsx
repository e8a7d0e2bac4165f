import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from './action.ts';
import { TextArea } from './fields.tsx';
import { Form, type Values } from './form.tsx';

interface AppealProps {
  /** A suspended member has no session, so the token from their refused sign-in stands for them. */
  readonly against: { sanctionId: string } | { appealToken: string };
  readonly onSent: () => unknown;
}

export function AppealForm({ against, onSent }: AppealProps): VNode {
  async function send({ text }: Values, api: Writes): Promise<void> {
    await dataOf(api.POST('/api/Moderation/appeals', { body: { ...against, message: text('message') } }));
    await onSent();
  }

  return (
    <Form
      draft={'sanctionId' in against ? `appeal:${against.sanctionId}` : undefined}
      submit="Send the appeal"
      onSubmit={send}
    >
      <TextArea label="Why is it wrong?" name="message" hint="You can appeal once." required />
    </Form>
  );
}
