import { bodyOf, dataOf } from 'kith/client';
import { Clock, Eye, MapPin, Users } from 'lucide';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Badge } from '../../shared/display.tsx';
import { saveFile } from '../../shared/files.ts';
import { useList, useLoad } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { navigate, Screen } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { useNewsOf } from '../live.ts';
import { Cover, Facts, untilCoverIsReady } from '../parts/cover.tsx';
import { type Choices, Menu, openDialog } from '../parts/dialog.tsx';
import { InviteButton } from '../parts/friend-picker.tsx';
import { LinkedText } from '../parts/linked-text.tsx';
import { LoadedScreen } from '../parts/loaded-screen.tsx';
import { Person } from '../parts/person.tsx';
import { report } from '../parts/safety.tsx';
import type { ScreenProps } from '../screens.ts';
import { AUDIENCES, type CalendarEvent, EventForm } from './event-form.tsx';
import { RESPONSES, whenOf } from './events.tsx';

function Guests({ event: { id: eventId, myResponse, goingCount } }: { event: CalendarEvent }): VNode {
  const guests = useList(
    (place) => kith.page('/api/Events/{eventId}/responses', { params: { path: { eventId } } }, place),
    [myResponse, goingCount],
  );
  return (
    <section class="card">
      <h2>Who is coming</h2>
      <Listed from={guests} empty="Nobody has answered yet." class="columns">
        {(guest) => <Person key={guest.id} of={guest} note={RESPONSES[guest.response]} />}
      </Listed>
    </section>
  );
}

function Controls({
  event,
  onChange,
}: {
  event: CalendarEvent;
  onChange: (event: CalendarEvent) => void;
}): VNode {
  const { id: eventId, status, myResponse, myWaitlistPosition } = event;
  const isHost = event.host?.id === useMe().id;
  const isOpen = status === 'Scheduled';
  const isWaiting = myResponse === 'Waitlisted';
  const myAnswer = isWaiting ? 'Going' : myResponse;
  const params = { path: { eventId } };
  const cancel = (api: Writes): Promise<void> =>
    dataOf(api.POST('/api/Events/{eventId}/cancel', { params })).then(onChange);
  const invite = (userIds: string[], api: Writes): Promise<unknown> =>
    dataOf(api.POST('/api/Events/{eventId}/invitations', { params, body: { userIds } }));
  const download = async (): Promise<void> =>
    saveFile(
      await bodyOf(kith.GET('/api/Events/{eventId}/calendar.ics', { params, parseAs: 'blob' })),
      'event.ics',
    );

  const answer = (response: 'Going' | 'Maybe' | 'NotGoing'): VNode => (
    <Button
      class={response === myAnswer ? 'primary' : undefined}
      aria-pressed={response === myAnswer}
      onPress={(api) =>
        dataOf(api.PUT('/api/Events/{eventId}/response', { params, body: { response } })).then(onChange)
      }
    >
      {response === 'Going' && isWaiting ? 'Waiting' : RESPONSES[response]}
    </Button>
  );
  const choices: Choices = [
    { label: 'Add to my calendar', onPress: download },
    isHost &&
      isOpen && {
        label: 'Edit',
        onPress: () => openDialog('Edit the event', <EventForm event={event} onSaved={onChange} />),
      },
    isHost &&
      isOpen && { label: 'Cancel the event', confirm: 'Cancel it, and tell the guests?', onPress: cancel },
    event.group !== null && { label: 'Go to the group', onPress: () => navigate(`/groups/${event.groupId}`) },
    !isHost && report('Event', eventId),
  ];
  return (
    <>
      <div class="row">
        {isOpen ? (['Going', 'Maybe', 'NotGoing'] as const).map(answer) : <Badge tone="bad">{status}</Badge>}
        {isOpen && (isHost || event.visibility === 'Public') && <InviteButton onInvite={invite} />}
        <Menu label="Event options" choices={choices} />
      </div>
      {isOpen && isWaiting && (
        <p class="note" role="status">
          It is full. You are number {myWaitlistPosition} on the waiting list.
        </p>
      )}
    </>
  );
}

export function EventScreen({ params: { eventId = '' } }: ScreenProps): VNode {
  const loading = useLoad(
    () => dataOf(kith.GET('/api/Events/{eventId}', { params: { path: { eventId } } })),
    [],
    untilCoverIsReady,
  );
  useNewsOf(eventId, loading.reload);

  function show(event: CalendarEvent): VNode {
    const { title, description, location, host, group, visibility, goingCount, waitlistedCount, capacity } =
      event;
    const waiting = waitlistedCount > 0 ? `, ${waitlistedCount} waiting` : '';
    const going = capacity ? `${goingCount} of ${capacity} places taken${waiting}` : `${goingCount} going`;
    return (
      <>
        <section class="card">
          <Cover id={event.id} url={event.coverUrl} />
          <Screen title={title}>
            <Facts
              of={[
                [Clock, whenOf(event)],
                [MapPin, location],
                [Users, going],
                [Eye, visibility === 'Group' ? group?.name : AUDIENCES[visibility]],
              ]}
            />
            {description && <LinkedText text={description} />}
            {host && <Person of={host} note="Host" />}
            <Controls event={event} onChange={(changed) => loading.update(() => changed)} />
          </Screen>
        </section>
        <Guests event={event} />
      </>
    );
  }

  return <LoadedScreen from={loading}>{show}</LoadedScreen>;
}
