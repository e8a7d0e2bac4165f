import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../shared/action.ts';
import { Badge, Written } from '../shared/display.tsx';
import { Field, TextArea } from '../shared/fields.tsx';
import { Form, type Values } from '../shared/form.tsx';
import { useList, useLoad } from '../shared/load.ts';
import { Listed } from '../shared/loaded.tsx';
import { href, navigate, Screen } from '../shared/router.tsx';
import { kith } from '../shared/session.ts';
import { useMe } from '../shared/signed-in.tsx';
import { useNewsOf } from './live.ts';
import { LoadedScreen } from './parts/loaded-screen.tsx';
import { Ago } from './parts/words.tsx';
import { ReplyBox } from './parts/writing.tsx';
import type { ScreenProps } from './screens.ts';

const STATUSES = { Open: 'Open', InProgress: 'In progress', Resolved: 'Resolved' };

export function Tickets(): VNode {
  const query = { authorId: useMe().id };
  const tickets = useList((place) => kith.page('/api/tickets', { params: { query } }, place), []);

  async function ask({ text }: Values, api: Writes): Promise<void> {
    const body = { subject: text('subject'), description: text('description') };
    navigate(`/tickets/${(await dataOf(api.POST('/api/tickets', { body }))).id}`);
  }

  return (
    <Screen title="Help">
      <Form class="card" draft="ticket" submit="Ask the staff" onSubmit={ask}>
        <Field label="Subject" name="subject" required />
        <TextArea label="What do you need?" name="description" required />
      </Form>
      <Listed from={tickets} empty="You have asked nothing yet." class="card">
        {({ id, subject, status }) => (
          <a key={id} class="row name" href={`/tickets/${id}`}>
            <bdi class="grow">{subject}</bdi>
            <Badge>{STATUSES[status]}</Badge>
          </a>
        )}
      </Listed>
    </Screen>
  );
}

export function Ticket({ params: { ticketId = '' } }: ScreenProps): VNode {
  const me = useMe();
  const params = { path: { ticketId } };
  const ticket = useLoad(() => dataOf(kith.GET('/api/tickets/{ticketId}', { params })), []);
  const replies = useList((place) => kith.page('/api/tickets/{ticketId}/comments', { params }, place), []);
  const reload = (): Promise<unknown> => Promise.all([ticket.reload(), replies.reload()]);
  useNewsOf(ticketId, reload);

  async function reply(content: string, api: Writes): Promise<void> {
    await dataOf(api.POST('/api/ticket-comments', { body: { ticketId, content } }));
    await reload();
  }

  return (
    <LoadedScreen from={ticket}>
      {({ subject, description, status, author: asker }) => (
        <Screen title={subject} actions={<Badge>{STATUSES[status]}</Badge>}>
          {asker?.id !== me.id && (
            <p class="note">
              <bdi>{asker?.fullName ?? 'A former member'}</bdi> asked this.{' '}
              <a href={href('/admin/tickets', { id: ticketId })}>Handle it in the console.</a>
            </p>
          )}
          <div class="card">
            <Written>{description}</Written>
          </div>
          <Listed from={replies} empty="No answer yet.">
            {({ id, author, isFromStaff, isInternal, content, createdAt }) => (
              <article key={id} class="card">
                <p class="muted">
                  <bdi>{isFromStaff ? 'Staff' : author?.fullName}</bdi> · <Ago at={createdAt} />{' '}
                  {isInternal && <Badge tone="warn">Staff only</Badge>}
                </p>
                <Written>{content}</Written>
              </article>
            )}
          </Listed>
          <ReplyBox draft={`ticket:${ticketId}`} label="Write a reply" onSend={reply} />
        </Screen>
      )}
    </LoadedScreen>
  );
}
