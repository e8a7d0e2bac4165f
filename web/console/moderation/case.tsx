import type { Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Badge, Time } from '../../shared/display.tsx';
import { Field } from '../../shared/form.tsx';
import { notify } from '../../shared/notices.tsx';
import { EventsLink, MemberLink } from '../parts.tsx';
import { CaseContent } from './content.tsx';

export type Case = Schemas['ModerationCase'];
type Action = NonNullable<Case['action']>;
export interface Ruling {
  readonly action: Action;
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

function actionsFor(item: Case): Action[] {
  const { status, targetType, content } = item;
  const closing: Action[] = status === 'Open' ? ['dismiss'] : [];
  if (!content) return closing;
  if (targetType === 'Member') return [...closing, content.isHidden ? 'reinstate' : 'suspend'];
  if (content.isHidden) return [...closing, 'unhide', 'delete'];
  return [...closing, ...(isHeld(item) ? (['unhide'] as const) : []), 'hide', 'delete'];
}

export function CaseCard({
  item,
  decide,
}: {
  item: Case;
  decide(ruling: Ruling, api: Writes): Promise<void>;
}): VNode {
  const { targetType, targetId, owner, reporter, reason, reasons, severity } = item;
  const [note, setNote] = useState('');
  const card = useRef<HTMLElement>(null);

  async function act(action: Action, api: Writes): Promise<void> {
    await decide({ action, note: note || undefined }, api);
    setNote('');
    notify(`${ACTIONS[action].done}.`);
    card.current?.focus({ preventScroll: true });
  }

  return (
    <article ref={card} class={item.action ? 'card closed' : 'card'} tabIndex={-1}>
      <div class="row">
        <h2 class="grow">
          <EventsLink about={targetId}>{targetType}</EventsLink> · <MemberLink member={owner} />
        </h2>
        {isHeld(item) && <Badge>Screening: {item.content?.moderationStatus}</Badge>}
        {severity !== 'none' && <Badge tone={TONES[severity]}>{severity}</Badge>}
        <Badge tone={item.action ? 'good' : 'warn'}>{item.action ? ACTIONS[item.action].done : 'Open'}</Badge>
      </div>
      <CaseContent content={item.content} />
      <p class="muted">
        <Time at={item.createdAt} /> ·{' '}
        {reasons.length > 0 ? (
          `Screening found: ${reasons.join(', ')}`
        ) : (
          <>
            Reported by <MemberLink member={reporter} />: <bdi>{reason}</bdi>
          </>
        )}
      </p>
      {actionsFor(item).length > 0 && (
        <div class="row decision">
          <Field
            label="Note for the log"
            name="note"
            maxLength={2000}
            value={note}
            onInput={(event) => setNote(event.currentTarget.value)}
          />
          {actionsFor(item).map((action) => (
            <Button
              key={action}
              class={ACTIONS[action].isGrave ? 'danger' : undefined}
              confirm={action === 'delete' ? 'Delete this for good?' : undefined}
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
