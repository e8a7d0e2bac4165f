import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../shared/action.ts';
import { Button } from '../shared/button.tsx';
import { Badge, formatNumber, Time, Written } from '../shared/display.tsx';
import { Field, TextArea } from '../shared/fields.tsx';
import { Form, type Values } from '../shared/form.tsx';
import { useList } from '../shared/load.ts';
import { Listed } from '../shared/loaded.tsx';
import { kith } from '../shared/session.ts';

const DELIVERY_POLL_MS = 5000;

export function Announcements(): VNode {
  const history = useList(
    (place) => kith.page('/api/Announcement/history', {}, place),
    [],
    ({ items }) => (items.some(({ deliveredAt }) => !deliveredAt) ? DELIVERY_POLL_MS : undefined),
  );

  async function announce({ text }: Values, api: Writes): Promise<void> {
    await dataOf(api.POST('/api/Announcement', { body: { title: text('title'), message: text('message') } }));
    await history.reload();
  }

  async function withdraw(announcementId: string, api: Writes): Promise<void> {
    await dataOf(
      api.DELETE('/api/Announcement/{announcementId}', { params: { path: { announcementId } } }),
    ).finally(history.reload);
  }

  return (
    <>
      <Form
        class="card"
        draft="announcement"
        submit="Announce"
        confirm="Send this to every member?"
        resets
        onSubmit={announce}
      >
        <Field label="Title" name="title" required />
        <TextArea label="Message" name="message" required />
      </Form>
      <Listed from={history} empty="Nothing has been announced.">
        {({ id, title, message, createdAt, deliveredAt, recipientCount }) => (
          <article key={id} class="card">
            <h2 dir="auto">{title}</h2>
            <Written>{message}</Written>
            <div class="row">
              <Badge tone={deliveredAt ? 'good' : 'warn'}>
                {deliveredAt ? `Delivered to ${formatNumber(recipientCount)}` : 'Going out'}
              </Badge>
              <span class="muted grow">
                <Time at={createdAt} />
              </span>
              <Button
                class="danger"
                confirm="Withdraw this from every inbox, for good?"
                onPress={(api) => withdraw(id, api)}
              >
                Withdraw
              </Button>
            </div>
          </article>
        )}
      </Listed>
    </>
  );
}
