import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { TextArea } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useLoad } from '../../shared/load.ts';
import { Loaded } from '../../shared/loaded.tsx';
import { notify } from '../../shared/notices.tsx';
import { kith } from '../../shared/session.ts';

type Lists = Schemas['Blocklists'];

const LISTS = [
  { name: 'emailDomains', label: 'Email domains', hint: 'Nobody can sign up with these, or move to them.' },
  { name: 'addressRanges', label: 'Addresses and ranges', hint: 'Nobody can sign up from these.' },
  { name: 'linkDomains', label: 'Link domains', hint: 'Nobody can write a link to these.' },
] as const;

const load = (): Promise<Lists> => dataOf(kith.GET('/api/Moderation/blocklists'));

export function Blocklists(): VNode {
  const lists = useLoad(load, []);

  // Only this person's additions and removals are made, so that a colleague's stand.
  async function save(shown: Lists, { text }: Values, api: Writes): Promise<void> {
    const current = await load();
    const edited = LISTS.filter(({ name }) => text(name).trim() !== shown[name].join('\n'));
    const merged = edited.map(({ name }) => {
      const typed = text(name)
        .split(/[\s,;]+/)
        .filter(Boolean);
      const kept = current[name].filter((entry) => typed.includes(entry) || !shown[name].includes(entry));
      return [name, [...kept, ...typed.filter((entry) => !shown[name].includes(entry))]];
    });
    const saved = await dataOf(api.PUT('/api/Moderation/blocklists', { body: Object.fromEntries(merged) }));
    lists.update(() => saved);
    notify('Saved.');
  }

  return (
    <Loaded from={lists}>
      {(shown) => (
        <Form class="card" submit="Save" onSubmit={(values, api) => save(shown, values, api)}>
          <div class="fields">
            {LISTS.map((list) => (
              <TextArea
                key={`${list.name} ${shown[list.name]}`}
                {...list}
                rows={10}
                placeholder="One to a line"
                defaultValue={shown[list.name].join('\n')}
              />
            ))}
          </div>
        </Form>
      )}
    </Loaded>
  );
}
