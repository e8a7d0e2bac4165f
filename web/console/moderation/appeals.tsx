import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Badge, Time, Written } from '../../shared/display.tsx';
import { isPassing } from '../../shared/errors.ts';
import type { Values } from '../../shared/form.tsx';
import { useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { chosen, href, type Query, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { Decision } from '../decision.tsx';
import { MemberLink } from '../parts.tsx';
import { ACTIONS } from './case.tsx';

type Appeal = Schemas['Appeal'];

const STATUSES = { Open: 'Open', Accepted: 'Accepted', Rejected: 'Rejected' };

const OPTIONS = [
  { name: 'Accepted', label: 'Accept' },
  { name: 'Rejected', label: 'Reject', isGrave: true },
] as const;

interface AppealProps {
  readonly appeal: Appeal;
  readonly show: (decided: Appeal) => void;
  readonly reload: () => Promise<void>;
}

function AppealCard({ appeal, show, reload }: AppealProps): VNode {
  const { id, member, action, targetType, reason, message, status, answer, caseId, createdAt } = appeal;

  async function decide(decision: 'Accepted' | 'Rejected', { text }: Values, api: Writes): Promise<void> {
    const request = { params: { path: { id } }, body: { decision, reason: text('reason') || undefined } };
    try {
      show(await dataOf(api.POST('/api/Moderation/appeals/{id}/decision', request)));
    } catch (error) {
      if (!isPassing(error)) await reload();
      throw error;
    }
  }

  return (
    <article class={status === 'Open' ? 'card' : 'card closed'}>
      <div class="row">
        <h2 class="grow">
          {targetType} {ACTIONS[action].done.toLowerCase()} · <MemberLink member={member} />
        </h2>
        <Badge tone={status === 'Open' ? 'warn' : 'good'}>{status}</Badge>
      </div>
      <p class="muted">
        <Time at={createdAt} /> · They were told: <bdi>{reason ?? 'no reason'}</bdi>
        {caseId && (
          <>
            {' '}
            · <a href={href('/admin/moderation', { id: caseId })}>The case</a>
          </>
        )}
      </p>
      <blockquote>
        <Written>{message}</Written>
      </blockquote>
      {answer && <Written>{answer}</Written>}
      {status === 'Open' && (
        <Decision draft={`appeal:${id}`} notes={{ reason: 'Answer' }} options={OPTIONS} onDecide={decide} />
      )}
    </article>
  );
}

export function Appeals({ query }: { query: Query }): VNode {
  const status = chosen(STATUSES, query.status);
  const appeals = useList(
    (place) => kith.page('/api/Moderation/appeals', { params: { query: { status } } }, place),
    [status],
  );
  const hasShifted = appeals.data?.items.some((item) => item.status !== status);
  return (
    <>
      <Tabs name="status" options={STATUSES} current={status} />
      <Listed
        from={hasShifted ? { ...appeals, more: appeals.reload } : appeals}
        empty={`There are no ${status.toLowerCase()} appeals.`}
      >
        {(appeal) => (
          <AppealCard
            key={appeal.id}
            appeal={appeal}
            reload={appeals.reload}
            show={(decided) => appeals.updateItem(appeal.id, decided)}
          />
        )}
      </Listed>
    </>
  );
}
