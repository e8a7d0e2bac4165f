import type { Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Badge, Time } from '../../shared/display.tsx';
import { Field } from '../../shared/form.tsx';
import { notify } from '../../shared/notices.tsx';
import { useMe } from '../../shared/signed-in.tsx';
import { describeHistory, EventsLink, MemberLink } from '../parts.tsx';
import { CaseContent } from './content.tsx';

export type Case = Schemas['ModerationCase'];
type Action = NonNullable<Case['action']>;
export interface Ruling {
  readonly action: Action;
  readonly reason?: string;
  readonly note?: string;
}

export const ACTIONS: Record<Action, { label: string; done: string; isGrave?: boolean }> = {
  dismiss: { label: 'Dismiss', done: 'Dismissed' },
  warn: { label: 'Warn', done: 'Warned' },
  hide: { label: 'Hide', done: 'Hidden' },
  unhide: { label: 'Unhide', done: 'Shown' },
  delete: { label: 'Delete', done: 'Deleted', isGrave: true },
  suspend: { label: 'Suspend', done: 'Suspended', isGrave: true },
  reinstate: { label: 'Reinstate', done: 'Reinstated' },
};
const TONES = { low: undefined, medium: 'warn', high: 'bad' } as const;

const isHeld = ({ content }: Case): boolean => (content?.moderationStatus ?? 'Approved') !== 'Approved';

function actionsFor(item: Case, isAdmin: boolean): Action[] {
  const { status, targetType, content, wave } = item;
  const closing: Action[] = status === 'Open' ? ['dismiss'] : [];
  if (wave) {
    const offered = {
      suspend: wave.suspended < wave.size,
      reinstate: wave.suspended > 0,
      delete: isAdmin && wave.size > 0,
    };
    return [...closing, ...(['suspend', 'reinstate', 'delete'] as const).filter((action) => offered[action])];
  }
  if (status === 'Open') closing.push('warn');
  if (!content) return closing;
  if (targetType === 'Member') return [...closing, content.isHidden ? 'reinstate' : 'suspend'];
  if (content.isHidden) return [...closing, 'unhide', 'delete'];
  return [...closing, ...(isHeld(item) ? (['unhide'] as const) : []), 'hide', 'delete'];
}

function Grounds({ item: { reports, reportsCount, reasons, createdAt, wave } }: { item: Case }): VNode {
  return (
    <>
      {reasons.length > 0 && (
        <p class="muted">
          <Time at={createdAt} /> · {wave ? 'Noticed by' : 'Screening found'}: {reasons.join(', ')}
        </p>
      )}
      {reports.map(({ id, reporter, reason, createdAt }) => (
        <p key={id} class="muted grounds">
          <Time at={createdAt} /> · Reported by <MemberLink member={reporter} />: <bdi>{reason}</bdi>
        </p>
      ))}
      {reportsCount > reports.length && (
        <p class="muted">And {reportsCount - reports.length} more reports.</p>
      )}
    </>
  );
}

export function CaseCard({
  item,
  decide,
}: {
  item: Case;
  decide(ruling: Ruling, api: Writes): Promise<void>;
}): VNode {
  const { targetType, targetId, owner, ownerHistory, severity, wave } = item;
  const actions = actionsFor(item, useMe().roles.includes('Admin'));
  const [reason, setReason] = useState('');
  const [note, setNote] = useState('');
  const card = useRef<HTMLElement>(null);

  async function act(action: Action, api: Writes): Promise<void> {
    await decide({ action, reason: reason || undefined, note: note || undefined }, api);
    setReason('');
    setNote('');
    notify(`${ACTIONS[action].done}.`);
    card.current?.focus({ preventScroll: true });
  }

  return (
    <article ref={card} class={item.action ? 'card closed' : 'card'} tabIndex={-1}>
      <div class="row">
        <h2 class="grow">
          <EventsLink about={targetId}>{targetType}</EventsLink>
          {!wave && (
            <>
              {' '}
              · <MemberLink member={owner} />
            </>
          )}
        </h2>
        {isHeld(item) && <Badge>Screening: {item.content?.moderationStatus}</Badge>}
        {severity !== 'none' && <Badge tone={TONES[severity]}>{severity}</Badge>}
        <Badge tone={item.action ? 'good' : 'warn'}>{item.action ? ACTIONS[item.action].done : 'Open'}</Badge>
      </div>
      {!wave && <p class="muted">Their history: {describeHistory(ownerHistory)}</p>}
      <CaseContent item={item} />
      <Grounds item={item} />
      {actions.length > 0 && (
        <div class="row decision">
          <Field
            label="Reason to tell them"
            name="reason"
            maxLength={2000}
            value={reason}
            onInput={(event) => setReason(event.currentTarget.value)}
          />
          {!wave && (
            <Field
              label="Note for the log"
              name="note"
              maxLength={2000}
              value={note}
              onInput={(event) => setNote(event.currentTarget.value)}
            />
          )}
          {actions.map((action) => (
            <Button
              key={action}
              class={ACTIONS[action].isGrave ? 'danger' : undefined}
              confirm={
                action === 'delete'
                  ? `${wave ? `Erase ${wave.size} accounts` : 'Delete this'} for good?`
                  : undefined
              }
              onPress={(api) => act(action, api)}
            >
              {ACTIONS[action].label}
            </Button>
          ))}
        </div>
      )}
    </article>
  );
}
