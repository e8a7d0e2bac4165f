import { dataOf, KithError, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Badge, Time, Written } from '../../shared/display.tsx';
import { Field } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useList } from '../../shared/load.ts';
import { notifyError } from '../../shared/notices.tsx';
import { kith } from '../../shared/session.ts';
import { ACTIONS } from '../moderation/case.tsx';
import { ListTable } from '../parts.tsx';

interface PartProps {
  readonly member: Schemas['ModeratedMember'];
  readonly reload: () => Promise<unknown>;
}

const TONES = { Active: 'good', Waiting: 'warn', Held: 'warn', Suspended: 'bad' } as const;

export function StatusBadge({ member: { status, isNewcomer } }: Pick<PartProps, 'member'>): VNode {
  return <Badge tone={TONES[status]}>{status === 'Active' && isNewcomer ? 'Newcomer' : status}</Badge>;
}

export function Admission({ member: { id, username, status }, reload }: PartProps): VNode {
  const params = { path: { userId: id } };
  const approve = (api: Writes): Promise<unknown> =>
    dataOf(api.POST('/api/Moderation/users/{userId}/approve', { params })).finally(reload);
  const decline = (api: Writes): Promise<unknown> =>
    dataOf(api.POST('/api/Moderation/users/{userId}/decline', { params, body: {} })).finally(reload);
  if (status !== 'Waiting') return <Button onPress={approve}>Lift the limits</Button>;
  return (
    <>
      <Button onPress={approve}>Approve</Button>
      <Button class="danger" confirm={`Decline and erase @${username}?`} onPress={decline}>
        Decline
      </Button>
    </>
  );
}

function Sanctions({ member }: Pick<PartProps, 'member'>): VNode {
  const params = { path: { userId: member.id } };
  const sanctions = useList(
    (place) => kith.page('/api/Moderation/users/{userId}/sanctions', { params }, place),
    [member],
  );
  return (
    <ListTable
      from={sanctions}
      empty="They have had no warning, removal or suspension."
      columns={{
        Time: ({ createdAt }) => <Time at={createdAt} />,
        Sanction: ({ targetType, action }) => `${targetType} ${ACTIONS[action].done.toLowerCase()}`,
        Until: ({ isLifted, until }) => (isLifted ? 'Lifted' : until && <Time at={until} />),
        'They were told': ({ reason }) => reason && <Written>{reason}</Written>,
        Appeal: ({ appeal }) => appeal?.status,
      }}
    />
  );
}

export function Conduct({ member, reload }: PartProps): VNode {
  const params = { path: { userId: member.id } };
  const action = member.status === 'Suspended' ? 'reinstate' : 'suspend';

  async function warn({ text }: Values, api: Writes): Promise<void> {
    await dataOf(
      api.POST('/api/Moderation/users/{userId}/warn', { params, body: { reason: text('reason') } }),
    );
    await reload();
  }

  async function suspend({ text }: Values, api: Writes): Promise<void> {
    const body = {
      reason: text('reason'),
      until: text('until') ? new Date(text('until')).toISOString() : undefined,
    };
    try {
      await dataOf(api.POST(`/api/Moderation/users/{userId}/${action}`, { params, body }));
    } catch (error) {
      if (!(error instanceof KithError && error.status === 409)) throw error;
      // A colleague was first. This form gives way to its opposite, so it cannot say so itself.
      notifyError(error);
    }
    await reload();
  }

  return (
    <>
      <div class="columns">
        <Form class="card" draft={`warn:${member.id}`} resets submit="Warn" onSubmit={warn}>
          <h2>Warning</h2>
          <p class="muted">They are told it, and can appeal.</p>
          <Field label="What for" name="reason" maxLength={2000} required />
        </Form>
        <Form
          key={action}
          class="card"
          draft={`${action}:${member.id}`}
          resets
          submit={ACTIONS[action].label}
          isGrave={action === 'suspend'}
          onSubmit={suspend}
        >
          <h2>Suspension</h2>
          <p class="muted">
            It ends their sessions, and hides them and all they have made. They are told the reason.
          </p>
          <Field label="Reason" name="reason" maxLength={2000} required={action === 'suspend'} />
          {action === 'suspend' && (
            <Field label="Until" name="until" type="datetime-local" hint="Empty for no end." />
          )}
        </Form>
      </div>
      <Sanctions member={member} />
    </>
  );
}
