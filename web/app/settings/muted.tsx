import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { TextArea } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { type List, useList, useLoad } from '../../shared/load.ts';
import { Listed, Loaded } from '../../shared/loaded.tsx';
import { notify } from '../../shared/notices.tsx';
import { kith } from '../../shared/session.ts';
import { Person, type Someone } from '../parts/person.tsx';
import { unmute } from '../parts/safety.tsx';

interface PeopleProps<Item> {
  readonly title: string;
  readonly from: List<Item>;
  readonly undo: string;
  readonly onUndo: (userId: string, api: Writes) => Promise<unknown>;
}

function People<Item extends Someone>({ title, from, undo, onUndo }: PeopleProps<Item>): VNode {
  return (
    <section class="card">
      <h2>{title}</h2>
      <Listed from={from} empty="Nobody.">
        {(person) => (
          <Person key={person.id} of={person}>
            <Button onPress={(api) => onUndo(person.id, api).finally(from.reload)}>{undo}</Button>
          </Person>
        )}
      </Listed>
    </section>
  );
}

async function saveWords({ text }: Values, api: Writes): Promise<void> {
  const words = text('words')
    .split('\n')
    .filter((line) => line.trim());
  await dataOf(api.PUT('/api/Mute/words', { body: { words } }));
  notify('Saved.');
}

export function MutedAndBlocked(): VNode {
  return (
    <>
      <Loaded from={useLoad(() => dataOf(kith.GET('/api/Mute/words')), [])}>
        {({ words }) => (
          <Form class="card" submit="Save" onSubmit={saveWords}>
            <TextArea
              label="Muted words"
              name="words"
              hint="One word, phrase or hashtag a line. Posts that hold one stay out of your feed."
              defaultValue={words.join('\n')}
            />
          </Form>
        )}
      </Loaded>
      <People
        title="Muted"
        from={useList((place) => kith.page('/api/Mute/users', {}, place), [])}
        undo="Unmute"
        onUndo={unmute}
      />
      <People
        title="Blocked"
        from={useList((place) => kith.page('/api/Friendship/blocked', {}, place), [])}
        undo="Unblock"
        onUndo={(toUserId, api) => dataOf(api.POST('/api/Friendship/unblock', { body: { toUserId } }))}
      />
    </>
  );
}
