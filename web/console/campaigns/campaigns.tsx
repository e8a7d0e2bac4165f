import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Badge, formatNumber, Time } from '../../shared/display.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useList } from '../../shared/load.ts';
import { href, navigate } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { ListTable } from '../parts.tsx';
import { DraftFields, draftFrom } from './draft.tsx';

export const TONES = {
  Draft: undefined,
  Scheduled: 'warn',
  Sending: 'warn',
  Paused: 'bad',
  Sent: 'good',
  Cancelled: undefined,
} as const;

async function saveDraft(values: Values, api: Writes): Promise<void> {
  const { id } = await dataOf(api.POST('/api/EmailCampaign', { body: draftFrom(values) }));
  navigate(href('/admin/campaigns', { id }));
}

export function Campaigns(): VNode {
  const campaigns = useList((place) => kith.page('/api/EmailCampaign', {}, place), []);
  return (
    <>
      <details class="card">
        <summary>New campaign</summary>
        <Form draft="campaign" submit="Save the draft" onSubmit={saveDraft}>
          <DraftFields />
        </Form>
      </details>
      <ListTable
        from={campaigns}
        empty="There are no campaigns."
        columns={{
          Campaign: ({ id, name }) => (
            <a href={href('/admin/campaigns', { id })} dir="auto">
              {name}
            </a>
          ),
          Status: ({ status }) => <Badge tone={TONES[status]}>{status}</Badge>,
          Audience: ({ audienceSize }) => audienceSize !== null && formatNumber(audienceSize),
          Created: ({ createdAt }) => <Time at={createdAt} />,
        }}
      />
    </>
  );
}
