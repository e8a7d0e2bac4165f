import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Field, Select, TextArea } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { closeDialog } from '../parts/dialog.tsx';
import { OWN_TIME_ZONE } from '../parts/words.tsx';

export type CalendarEvent = Schemas['CalendarEvent'];

const NO_LIMIT = 0;

export const AUDIENCES = { Friends: 'Friends', Public: 'Public', Invited: 'Only the invited' };

/** As a `datetime-local` field takes it: on this device's clock. */
function asLocal(at: string | null | undefined): string | undefined {
  if (!at) return undefined;
  const time = new Date(at);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

interface EventFormProps {
  /** The one to change. Without it, a new one is made. */
  readonly event?: CalendarEvent;
  readonly groupId?: string | null;
  readonly onSaved: (event: CalendarEvent) => void;
}

export function EventForm({ event, groupId, onSaved }: EventFormProps): VNode {
  async function save({ text, choice, files }: Values, api: Writes): Promise<void> {
    const body = {
      title: text('title'),
      description: text('description'),
      location: text('location'),
      startsAt: new Date(text('startsAt')).toISOString(),
      endsAt: text('endsAt') ? new Date(text('endsAt')).toISOString() : undefined,
      capacity: Number(text('capacity')) || (event ? NO_LIMIT : undefined),
      visibility: choice('visibility', AUDIENCES),
      cover: files('cover')[0],
    };
    if (event?.endsAt && !body.endsAt)
      await dataOf(api.DELETE('/api/Events/{eventId}/end', { params: { path: { eventId: event.id } } }));
    const saved = event
      ? await dataOf(api.PUT('/api/Events/{eventId}', { params: { path: { eventId: event.id } }, body }))
      : await dataOf(api.POST('/api/Events', { body: { ...body, groupId, timeZone: OWN_TIME_ZONE } }));
    closeDialog();
    onSaved(saved);
  }

  return (
    <Form draft={event ? undefined : `event:${groupId}`} submit={event ? 'Save' : 'Create'} onSubmit={save}>
      <Field label="Title" name="title" defaultValue={event?.title} required />
      <div class="columns">
        <Field
          label="Starts"
          name="startsAt"
          type="datetime-local"
          defaultValue={asLocal(event?.startsAt)}
          required
        />
        <Field label="Ends" name="endsAt" type="datetime-local" defaultValue={asLocal(event?.endsAt)} />
        <Field label="Where" name="location" defaultValue={event?.location ?? ''} />
        <Field
          label="Places, if limited"
          name="capacity"
          type="number"
          min={1}
          defaultValue={String(event?.capacity ?? '')}
        />
      </div>
      <TextArea label="Details" name="description" rows={3} defaultValue={event?.description} />
      {!groupId && event?.visibility !== 'Group' && (
        <Select label="Who sees it" name="visibility" options={AUDIENCES} defaultValue={event?.visibility} />
      )}
      <Field label="Cover picture" name="cover" type="file" accept="image/*" />
    </Form>
  );
}
