import type { Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { AppealForm } from '../../shared/appeal.tsx';
import { Button } from '../../shared/button.tsx';
import { Badge, Written } from '../../shared/display.tsx';
import { useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { kith } from '../../shared/session.ts';
import { closeDialog, openDialog } from '../parts/dialog.tsx';
import { Ago } from '../parts/words.tsx';

const TITLES = {
  warn: 'A warning',
  suspend: 'A suspension',
  hide: 'Hidden by a moderator',
  delete: 'Deleted by a moderator',
};
const APPEALS = { Open: 'Appealed', Accepted: 'Appeal accepted', Rejected: 'Appeal rejected' };

/** An author can still open a post that is hidden. */
function Subject({ of: { action, targetType, targetId } }: { of: Schemas['Sanction'] }): VNode | null {
  if (targetType === 'Member') return null;
  const words = `Your ${targetType === 'BlogComment' ? 'comment' : targetType.toLowerCase()}`;
  return (
    <>
      {targetType === 'Post' && action !== 'delete' ? (
        <a class="link" href={`/posts/${targetId}`}>
          {words}
        </a>
      ) : (
        words
      )}{' '}
      ·{' '}
    </>
  );
}

export function Standing(): VNode {
  const sanctions = useList((place) => kith.page('/api/Moderation/sanctions', {}, place), []);

  function row(sanction: Schemas['Sanction']): VNode {
    const { id, action, reason, isLifted, appeal, createdAt } = sanction;
    const form = (
      <AppealForm against={{ sanctionId: id }} onSent={() => sanctions.reload().then(closeDialog)} />
    );
    return (
      <article key={id} class="card">
        <div class="item">
          <div class="grow">
            <h2>{TITLES[action]}</h2>
            <p class="muted">
              <Subject of={sanction} />
              <Ago at={createdAt} />
            </p>
          </div>
          {appeal && <Badge>{APPEALS[appeal.status]}</Badge>}
          {!appeal &&
            (isLifted ? (
              <Badge>Lifted</Badge>
            ) : (
              <Button onPress={() => openDialog('Appeal', form)}>Appeal</Button>
            ))}
        </div>
        {reason && <Written>{reason}</Written>}
        {appeal?.answer && (
          <blockquote class="inset">
            <p class="muted">The answer to your appeal</p>
            <Written>{appeal.answer}</Written>
          </blockquote>
        )}
      </article>
    );
  }

  return (
    <Listed from={sanctions} empty="The moderators have nothing against you.">
      {row}
    </Listed>
  );
}
