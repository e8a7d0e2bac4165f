import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Copyable } from '../../shared/copyable.tsx';
import { Badge } from '../../shared/display.tsx';
import { useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { chosen, navigate, Screen, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { closeDialog, openDialog } from '../parts/dialog.tsx';
import type { ScreenProps } from '../screens.ts';
import { type CalendarEvent, EventForm } from './event-form.tsx';

const TABS = { all: 'Coming up', mine: 'Yours' };

export const RESPONSES = {
  Going: 'Going',
  Maybe: 'Maybe',
  NotGoing: 'Not going',
  Waitlisted: 'Waiting list',
};

const times = new Intl.DateTimeFormat([], {
  weekday: 'short',
  day: 'numeric',
  month: 'short',
  hour: 'numeric',
  minute: '2-digit',
});

export const whenOf = ({ startsAt, endsAt }: CalendarEvent): string =>
  times.formatRange(new Date(startsAt), new Date(endsAt ?? startsAt));

function Row({ event }: { event: CalendarEvent }): VNode {
  const { id, title, startsAt, goingCount, status, myResponse } = event;
  const start = new Date(startsAt);
  return (
    <a class="item" href={`/events/${id}`}>
      <span class="day" aria-hidden="true">
        {start.toLocaleString([], { month: 'short' })} <strong>{start.getDate()}</strong>
      </span>
      <div class="grow">
        <bdi class="name">{title}</bdi>
        <p class="muted">{whenOf(event)}</p>
        <p class="muted">
          {goingCount} going{' '}
          {status === 'Cancelled' ? (
            <Badge tone="bad">Cancelled</Badge>
          ) : (
            myResponse && (
              <Badge tone={myResponse === 'Going' ? 'good' : undefined}>{RESPONSES[myResponse]}</Badge>
            )
          )}
        </p>
      </div>
    </a>
  );
}

export function EventList({ filter }: { filter: { groupId?: string; mine?: boolean } }): VNode {
  const events = useList(
    (place) => kith.page('/api/Events', { params: { query: filter } }, place),
    [filter.groupId, filter.mine],
  );
  return (
    <Listed from={events} empty="Nothing is planned." class="card rows">
      {(event) => <Row key={event.id} event={event} />}
    </Listed>
  );
}

export function NewEventButton({ groupId }: { groupId?: string }): VNode {
  const form = <EventForm groupId={groupId} onSaved={({ id }) => navigate(`/events/${id}`)} />;
  return (
    <Button class="primary more" onPress={() => openDialog('New event', form)}>
      New event
    </Button>
  );
}

async function showCalendarLink(): Promise<void> {
  const { url } = await dataOf(kith.GET('/api/Events/calendar-link'));
  const withdraw = (api: Writes): Promise<void> =>
    dataOf(api.DELETE('/api/Events/calendar-link')).then(closeDialog);
  openDialog(
    'Your calendar',
    <>
      <p>Subscribe to this address in your calendar app. Anyone who has it can see your events.</p>
      <Copyable text={url} />
      <Button class="danger" confirm="Stop this address from working?" onPress={withdraw}>
        Withdraw it
      </Button>
    </>,
  );
}

export function Events({ query }: ScreenProps): VNode {
  const tab = chosen(TABS, query.tab);
  return (
    <Screen title="Events" actions={<NewEventButton />}>
      <Tabs name="tab" options={TABS} current={tab} />
      <EventList filter={tab === 'mine' ? { mine: true } : {}} />
      <Button class="quiet more" onPress={showCalendarLink}>
        Follow yours in a calendar app
      </Button>
    </Screen>
  );
}
