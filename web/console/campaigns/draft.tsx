import type { Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { Field, TextArea } from '../../shared/fields.tsx';
import type { Values } from '../../shared/form.tsx';

type Draft = Pick<Schemas['Campaign'], 'subject' | 'body' | 'audience'> & { name?: string };

const AUDIENCE = [
  ['joinedAfter', 'Joined after'],
  ['joinedBefore', 'Joined before'],
  ['activeSince', 'Active since'],
  ['inactiveSince', 'Not active since'],
] as const;

/** A field shows only the day, so a bound that was left alone keeps its time from `saved`. */
export function draftFrom({ text }: Values, saved?: Draft): Draft {
  const bounds = AUDIENCE.map(([name]) => {
    const [day, before] = [text(`audience.${name}`), saved?.audience[name]];
    return [name, before?.slice(0, 10) === day ? before : day || undefined];
  });
  return {
    name: text('name') || undefined,
    subject: text('subject'),
    body: text('body'),
    audience: Object.fromEntries(bounds),
  };
}

export function DraftFields({ draft }: { draft?: Draft }): VNode {
  return (
    <>
      <Field label="Subject" name="subject" defaultValue={draft?.subject} required />
      <Field
        label="Name"
        name="name"
        hint="For staff only. The subject, if left empty."
        defaultValue={draft?.name}
      />
      <TextArea
        label="Body"
        name="body"
        hint="Plain text. {{firstName}} stands for each member’s own."
        rows={8}
        defaultValue={draft?.body}
        required
      />
      <fieldset class="tiles" aria-label="Audience">
        {AUDIENCE.map(([name, label]) => (
          <Field
            key={name}
            label={label}
            name={`audience.${name}`}
            type="date"
            defaultValue={draft?.audience[name]?.slice(0, 10)}
          />
        ))}
      </fieldset>
    </>
  );
}
