import type { VNode } from 'preact';
import { Time, Written } from '../../shared/display.tsx';
import { useList } from '../../shared/load.ts';
import { href } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { Actor, EventsLink, ListTable } from '../parts.tsx';
import { ACTIONS } from './case.tsx';

export function ModerationLog(): VNode {
  const log = useList((place) => kith.page('/api/Moderation/log', {}, place), []);
  return (
    <ListTable
      from={log}
      empty="No moderator has decided anything yet."
      columns={{
        Time: ({ createdAt }) => <Time at={createdAt} />,
        Moderator: ({ moderator }) => <Actor member={moderator} />,
        Decision: ({ action, caseId }) =>
          caseId ? (
            <a href={href('/admin/moderation', { id: caseId })}>{ACTIONS[action].done}</a>
          ) : (
            ACTIONS[action].done
          ),
        Target: ({ targetId, targetType }) => <EventsLink about={targetId}>{targetType}</EventsLink>,
        Note: ({ note }) => note && <Written>{note}</Written>,
      }}
    />
  );
}
