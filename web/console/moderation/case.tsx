import type { Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Badge, Time } from '../../shared/display.tsx';
import type { Values } from '../../shared/form.tsx';
import { notify } from '../../shared/notices.tsx';
import { useMe } from '../../shared/signed-in.tsx';
import { Decision } from '../decision.tsx';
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
export const REASON = { reason: 'Reason to tell them' };
const NOTES = { ...REASON, note: 'Note for the log' };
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
  const options = actionsFor(item, useMe().roles.includes('Admin')).map((name) => ({
    ...ACTIONS[name],
    name,
    confirm: name === 'delete' && `${wave ? `Erase ${wave.size} accounts` : 'Delete this'} for good?`,
  }));
  const card = useRef<HTMLElement>(null);

  async function act(action: Action, { text }: Values, api: Writes): Promise<void> {
    await decide({ action, reason: text('reason') || undefined, note: text('note') || undefined }, api);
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
      {options.length > 0 && (
        <Decision draft={`case:${item.id}`} notes={wave ? REASON : NOTES} options={options} onDecide={act} />
      )}
    </article>
  );
}
