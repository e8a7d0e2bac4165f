import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Copyable } from '../../shared/copyable.tsx';
import { Time } from '../../shared/display.tsx';
import { Field } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useList } from '../../shared/load.ts';
import { kith } from '../../shared/session.ts';
import { ListTable } from '../parts.tsx';

export function Invitations(): VNode {
  const invitations = useList((place) => kith.page('/api/invitations', {}, place), []);

  async function make({ text }: Values, api: Writes): Promise<void> {
    await dataOf(
      api.POST('/api/invitations', {
        body: { maxUses: Number(text('maxUses')), days: Number(text('days')) },
      }),
    );
    await invitations.reload();
  }

  async function withdraw(invitationId: string, api: Writes): Promise<void> {
    await dataOf(
      api.DELETE('/api/invitations/{invitationId}', { params: { path: { invitationId } } }),
    ).finally(invitations.reload);
  }

  return (
    <>
      <Form class="inline" submit="Make a code" onSubmit={make}>
        <Field label="People" name="maxUses" type="number" min={1} defaultValue="1" required />
        <Field label="Days" name="days" type="number" min={1} defaultValue="7" required />
      </Form>
      <ListTable
        from={invitations}
        empty="You have made no codes. They are needed where sign-up is by invitation."
        columns={{
          Code: ({ code }) => <Copyable text={code} />,
          Used: ({ uses, maxUses }) => `${uses}\u00a0of\u00a0${maxUses}`,
          Expires: ({ expiresAt }) => <Time at={expiresAt} />,
          Action: ({ id }) => <Button onPress={(api) => withdraw(id, api)}>Withdraw</Button>,
        }}
      />
    </>
  );
}
