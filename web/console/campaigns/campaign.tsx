import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Badge, formatNumber, Time, Written } from '../../shared/display.tsx';
import { Field } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useLoad } from '../../shared/load.ts';
import { Loaded } from '../../shared/loaded.tsx';
import { notify } from '../../shared/notices.tsx';
import { navigate } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { Facts } from '../parts.tsx';
import { SLOW_POLL_MS } from '../runs.tsx';
import { ifAsShown } from '../stale.ts';
import { TONES } from './campaigns.tsx';
import { DraftFields, draftFrom } from './draft.tsx';

interface PartProps {
  readonly campaign: Schemas['Campaign'];
  readonly reload: () => Promise<void>;
}

function ifSameText({ campaign: item, reload }: PartProps, write: () => Promise<unknown>): Promise<void> {
  const params = { path: { campaignId: item.id } };
  const load = (): Promise<typeof item> => dataOf(kith.GET('/api/EmailCampaign/{campaignId}', { params }));
  return ifAsShown({ item, load, reload }, ['subject', 'body', 'audience'], write);
}

function Controls({ audienceSize, ...shown }: PartProps & { audienceSize: number }): VNode {
  const { id, status } = shown.campaign;
  const params = { path: { campaignId: id } };
  const is = (...statuses: (typeof status)[]): boolean => statuses.includes(status);
  const step = (name: 'send' | 'unschedule' | 'resume' | 'cancel') => (api: Writes) =>
    ifSameText(shown, () => dataOf(api.POST(`/api/EmailCampaign/{campaignId}/${name}`, { params })));

  async function schedule({ text }: Values, api: Writes): Promise<void> {
    const body = { sendAt: new Date(text('sendAt')).toISOString() };
    await ifSameText(shown, () =>
      dataOf(api.POST('/api/EmailCampaign/{campaignId}/schedule', { params, body })),
    );
  }

  async function erase(api: Writes): Promise<void> {
    await dataOf(api.DELETE('/api/EmailCampaign/{campaignId}', { params }));
    navigate('/admin/campaigns', { replace: true });
  }

  return (
    <>
      {is('Draft', 'Scheduled') && (
        <Form class="inline" submit="Schedule" onSubmit={schedule}>
          <Field label="Send at, in your time zone" name="sendAt" type="datetime-local" required />
        </Form>
      )}
      <div class="row">
        {is('Draft', 'Scheduled') && (
          <Button confirm={`Mail this to ${formatNumber(audienceSize)} members now?`} onPress={step('send')}>
            Send now
          </Button>
        )}
        {is('Scheduled') && <Button onPress={step('unschedule')}>Unschedule</Button>}
        {is('Paused', 'Sending') && <Button onPress={step('resume')}>Resume</Button>}
        {is('Scheduled', 'Sending', 'Paused') && (
          <Button class="danger" confirm="Stop this campaign for good?" onPress={step('cancel')}>
            Stop
          </Button>
        )}
        {is('Draft', 'Sent', 'Cancelled') && (
          <Button class="danger" confirm="Erase this campaign for good?" onPress={erase}>
            Erase
          </Button>
        )}
      </div>
    </>
  );
}

function Editor({ campaign, reload, onClose }: PartProps & { onClose(): void }): VNode {
  async function save(values: Values, api: Writes): Promise<void> {
    const params = { path: { campaignId: campaign.id } };
    const body = draftFrom(values, campaign);
    await ifSameText({ campaign, reload }, () =>
      dataOf(api.PUT('/api/EmailCampaign/{campaignId}', { params, body })),
    );
    notify('Saved.');
    onClose();
  }

  return (
    <Form class="card" submit="Save" onSubmit={save} actions={<Button onPress={onClose}>Cancel</Button>}>
      <DraftFields draft={campaign} />
    </Form>
  );
}

export function Campaign({ id }: { id: string }): VNode {
  const [isEditing, setEditing] = useState(false);
  const loading = useLoad(
    (signal) => {
      const init = { params: { path: { campaignId: id } }, signal };
      return Promise.all([
        dataOf(kith.GET('/api/EmailCampaign/{campaignId}', init)),
        dataOf(kith.GET('/api/EmailCampaign/{campaignId}/audience', init)),
        dataOf(kith.GET('/api/EmailCampaign/{campaignId}/statistics', init)),
        dataOf(kith.GET('/api/EmailCampaign/{campaignId}/preview', init)),
      ]);
    },
    [id],
    ([{ status }]) => (status === 'Sending' ? SLOW_POLL_MS : undefined),
  );
  const { reload } = loading;

  return (
    <Loaded from={loading}>
      {([campaign, { count }, { sent, deferred, refused, failed, unsubscribed }, preview]) =>
        isEditing ? (
          <Editor campaign={campaign} reload={reload} onClose={() => setEditing(false)} />
        ) : (
          <>
            <section class="card">
              <div class="row">
                <h2 class="grow" dir="auto">
                  {campaign.name}
                </h2>
                <Badge tone={TONES[campaign.status]}>{campaign.status}</Badge>
              </div>
              {campaign.pauseReason && <p class="problem">{campaign.pauseReason}</p>}
              <Facts
                of={{
                  Audience: formatNumber(campaign.audienceSize ?? count),
                  'Goes out': campaign.status === 'Scheduled' && campaign.sendAt && (
                    <Time at={campaign.sendAt} />
                  ),
                  Resumes: campaign.resumesAt && <Time at={campaign.resumesAt} />,
                  ...(campaign.startedAt && {
                    Sent: sent,
                    Deferred: deferred,
                    Refused: refused,
                    Failed: failed,
                    Unsubscribed: unsubscribed,
                  }),
                }}
              />
              <Controls campaign={campaign} audienceSize={count} reload={reload} />
            </section>
            <section class="card">
              <div class="row">
                <h2 class="grow" dir="auto">
                  {preview.subject}
                </h2>
                {campaign.status === 'Draft' && <Button onPress={() => setEditing(true)}>Edit</Button>}
              </div>
              <blockquote>
                <Written>{preview.text}</Written>
              </blockquote>
            </section>
          </>
        )
      }
    </Loaded>
  );
}
