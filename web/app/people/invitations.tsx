import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Copyable } from '../../shared/copyable.tsx';
import { Time } from '../../shared/display.tsx';
import { useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { href } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';

/** Links with which others can join, also where the site is by invitation. */
export function Invitations(): VNode {
  const invitations = useList((place) => kith.page('/api/invitations', {}, place), []);
  const make = (api: Writes): Promise<unknown> =>
    dataOf(api.POST('/api/invitations', { body: {} })).finally(invitations.reload);

  function row({ id, code, uses, maxUses, expiresAt }: Schemas['Invitation']): VNode {
    const withdraw = (api: Writes): Promise<unknown> =>
      dataOf(
        api.DELETE('/api/invitations/{invitationId}', { params: { path: { invitationId: id } } }),
      ).finally(invitations.reload);
    return (
      <div key={id} class="card">
        <Copyable text={location.origin + href('/sign-up', { code })} />
        <p class="row">
          <span class="grow muted">
            Used {uses} of {maxUses} · until <Time at={expiresAt} />
          </span>
          <Button onPress={withdraw}>Withdraw</Button>
        </p>
      </div>
    );
  }

  return (
    <>
      <Listed from={invitations} empty="You have invited nobody yet.">
        {row}
      </Listed>
      <Button class="primary more" onPress={make}>
        Make an invitation
      </Button>
    </>
  );
}
