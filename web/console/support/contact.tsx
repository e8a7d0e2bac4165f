import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Badge, Time, Written } from '../../shared/display.tsx';
import { TextArea } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useList, useLoad } from '../../shared/load.ts';
import { Loaded } from '../../shared/loaded.tsx';
import { chosen, href, navigate, type Query, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { Facts, ListTable } from '../parts.tsx';
import { SLOW_POLL_MS } from '../runs.tsx';

const KINDS = { waiting: 'Waiting', answered: 'Answered' };
const TONES = { Queued: 'warn', Sent: 'good', Refused: 'bad' } as const;

export function ContactMessages({ query }: { query: Query }): VNode {
  const show = chosen(KINDS, query.show);
  const messages = useList(
    (place) => kith.page('/api/Contact', { params: { query: { isAnswered: show === 'answered' } } }, place),
    [show],
  );
  return (
    <>
      <Tabs name="show" options={KINDS} current={show} />
      <ListTable
        from={messages}
        empty={`No messages are ${show}.`}
        columns={{
          Subject: ({ id, subject }) => (
            <a href={href('/admin/contact', { id })} dir="auto">
              {subject ?? 'No subject'}
            </a>
          ),
          From: ({ name }) => <bdi>{name}</bdi>,
          Email: ({ email }) => email,
          Received: ({ createdAt }) => <Time at={createdAt} />,
        }}
      />
    </>
  );
}

export function ContactMessage({ id }: { id: string }): VNode {
  const params = { path: { messageId: id } };
  const thread = useLoad(
    (signal) => dataOf(kith.GET('/api/Contact/{messageId}', { params, signal })),
    [id],
    ({ replies }) => (replies.some(({ status }) => status === 'Queued') ? SLOW_POLL_MS : undefined),
  );

  async function reply({ text }: Values, api: Writes): Promise<void> {
    const answered = await dataOf(
      api.POST('/api/Contact/{messageId}/reply', { params, body: { message: text('message') } }),
    );
    thread.update(() => answered);
  }

  async function erase(api: Writes): Promise<void> {
    await dataOf(api.DELETE('/api/Contact/{messageId}', { params }));
    navigate('/admin/contact', { replace: true });
  }

  return (
    <Loaded from={thread}>
      {({ subject, message, name, email, createdAt, replies }) => (
        <>
          <section class="card">
            <h2 dir="auto">{subject ?? 'No subject'}</h2>
            <Written>{message}</Written>
            <Facts of={{ From: <bdi>{name}</bdi>, Email: email, Received: <Time at={createdAt} /> }} />
          </section>
          {replies.map((each) => (
            <article key={each.id} class="card">
              <p class="row muted">
                <Time at={each.createdAt} /> <Badge tone={TONES[each.status]}>{each.status}</Badge>
              </p>
              <Written>{each.message}</Written>
            </article>
          ))}
          <Form
            class="card"
            draft={`contact:${id}`}
            submit="Send by mail"
            resets
            onSubmit={reply}
            actions={
              <Button class="danger" confirm="Erase this message and its replies for good?" onPress={erase}>
                Erase
              </Button>
            }
          >
            <TextArea label="Reply" name="message" required />
          </Form>
        </>
      )}
    </Loaded>
  );
}
