import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Badge, Time, Written } from '../../shared/display.tsx';
import { Checkbox, TextArea } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useList, useLoad } from '../../shared/load.ts';
import { Listed, Loaded } from '../../shared/loaded.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { Facts, MemberLink } from '../parts.tsx';
import { ifAsShown } from '../stale.ts';
import { STATUSES } from './tickets.tsx';

type TicketData = Schemas['Ticket'];

const PRIORITIES = ['Low', 'Normal', 'High', 'Urgent'] as const;

const loadTicket = (ticketId: string): Promise<TicketData> =>
  dataOf(kith.GET('/api/tickets/{ticketId}', { params: { path: { ticketId } } }));

function Controls({ ticket, onChange }: { ticket: TicketData; onChange(): Promise<unknown> }): VNode {
  const me = useMe();
  const params = { path: { ticketId: ticket.id } };

  const change = (write: (api: Writes) => Promise<unknown>) => (api: Writes) =>
    ifAsShown({ item: ticket, load: () => loadTicket(ticket.id), reload: onChange }, ['updatedAt'], () =>
      write(api),
    );
  const step = (name: 'unassign' | 'resolve' | 'reopen') =>
    change((api) => dataOf(api.POST(`/api/tickets/{ticketId}/${name}`, { params })));
  const take = change((api) =>
    dataOf(api.POST('/api/tickets/{ticketId}/assign', { params, body: { assigneeId: me.id } })),
  );
  const prioritise = (priority: TicketData['priority']) =>
    change((api) => dataOf(api.POST('/api/tickets/{ticketId}/prioritise', { params, body: { priority } })));

  if (ticket.status === 'Resolved')
    return (
      <div class="row">
        <Button onPress={step('reopen')}>Reopen</Button>
      </div>
    );
  return (
    <div class="row apart">
      <div class="row">
        <Button class="primary" onPress={step('resolve')}>
          Resolve
        </Button>
        {ticket.assignee?.id !== me.id && <Button onPress={take}>Take it</Button>}
        {ticket.assignee && <Button onPress={step('unassign')}>Put it back</Button>}
      </div>
      <fieldset class="row" aria-label="Priority">
        {PRIORITIES.map((priority) => (
          <Button
            key={priority}
            class="quiet"
            aria-pressed={priority === ticket.priority}
            onPress={prioritise(priority)}
          >
            {priority}
          </Button>
        ))}
      </fieldset>
    </div>
  );
}

export function Ticket({ id }: { id: string }): VNode {
  const params = { path: { ticketId: id } };
  const ticket = useLoad(() => loadTicket(id), [id]);
  const comments = useList(
    (place) =>
      kith.page('/api/tickets/{ticketId}/comments', { params: { ...params, query: { limit: 100 } } }, place),
    [id],
  );
  const reload = (): Promise<unknown> => Promise.all([comments.reload(), ticket.reload()]);

  async function reply({ text, isChecked }: Values, api: Writes): Promise<void> {
    const body = { ticketId: id, content: text('content'), isInternal: isChecked('isInternal') };
    await dataOf(api.POST('/api/ticket-comments', { body }));
    await reload();
  }

  return (
    <Loaded from={ticket}>
      {(shown) => (
        <>
          <section class="card">
            <h2 dir="auto">{shown.subject}</h2>
            <Written>{shown.description}</Written>
            <Facts
              of={{
                From: <MemberLink member={shown.author} />,
                Opened: <Time at={shown.createdAt} />,
                Status: STATUSES[shown.status],
                With: shown.assignee && <MemberLink member={shown.assignee} />,
              }}
            />
            <Controls ticket={shown} onChange={reload} />
          </section>
          <Listed from={comments} empty="Nobody has answered yet.">
            {(comment) => (
              <article key={comment.id} class="card">
                <p class="row muted">
                  <MemberLink member={comment.author} /> <Time at={comment.createdAt} />
                  {comment.isInternal && <Badge tone="warn">Staff only</Badge>}
                </p>
                <Written>{comment.content}</Written>
              </article>
            )}
          </Listed>
          <Form class="card" draft={`ticket-reply:${id}`} submit="Send" resets onSubmit={reply}>
            <TextArea label="Reply" name="content" required />
            <Checkbox label="A note for staff only" name="isInternal" />
          </Form>
        </>
      )}
    </Loaded>
  );
}
