import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../shared/action.ts';
import { Button } from '../shared/button.tsx';
import { Time } from '../shared/display.tsx';
import { Checkbox, Field, Select, TextArea } from '../shared/fields.tsx';
import { Form, type Values } from '../shared/form.tsx';
import { useList, useLoad } from '../shared/load.ts';
import { Loaded, Paged } from '../shared/loaded.tsx';
import { notify } from '../shared/notices.tsx';
import { kith } from '../shared/session.ts';
import { inWords, MemberLink, Table } from './parts.tsx';

type Current = Schemas['ApplicationSettings'];
type Name = keyof Current['environment'];
type Value = Current[Name];

/** The form is drawn from the server's answer, so a new setting appears by itself: under "Site", failing these. */
const GROUPS = { Limits: /^max/, 'Rate limits': /^rateLimit|PerDay$/, Screening: /^screening/ };

const MODES = { open: 'Open to all', approval: 'By approval', invite: 'By invitation' };

const groupOf = (name: string): string =>
  Object.entries(GROUPS).find(([, pattern]) => pattern.test(name))?.[0] ?? 'Site';
const asText = (value: Value): string => (Array.isArray(value) ? value.join('\n') : String(value));
const describe = (value: Value | null): string =>
  value === null ? 'the default' : [value].flat().join(', ') || 'none';

interface PartProps {
  readonly current: Current;
  readonly reload: () => Promise<unknown>;
}

function Setting({ name, current, reload }: PartProps & { name: Name }): VNode {
  const value = current[name];
  const reset = (api: Writes): Promise<unknown> =>
    dataOf(api.DELETE('/api/ApplicationSettings/{name}', { params: { path: { name } } })).finally(reload);
  const hint = current.overridden.includes(name) && (
    <Button class="link" onPress={reset}>
      Go back to {describe(current.environment[name])}
    </Button>
  );
  const labelling = { name, label: inWords(name), hint };
  if (typeof value === 'boolean') return <Checkbox {...labelling} defaultChecked={value} />;
  if (name === 'registrationMode')
    return <Select {...labelling} options={MODES} defaultValue={current[name]} />;
  if (Array.isArray(value))
    return <TextArea {...labelling} placeholder="One to a line" defaultValue={asText(value)} />;
  return (
    <Field
      {...labelling}
      inputMode={typeof value === 'number' ? 'decimal' : 'text'}
      defaultValue={asText(value)}
      required
    />
  );
}

function Group({ title, current, reload }: PartProps & { title: string }): VNode {
  const isSwitch = (name: Name): boolean => typeof current[name] === 'boolean';
  const names = (Object.keys(current.environment) as Name[])
    .filter((name) => groupOf(name) === title && !name.startsWith('blocked'))
    .sort((one, other) => Number(isSwitch(one)) - Number(isSwitch(other)));

  // Only what was changed here is sent, so that a colleague's other changes stand.
  async function save({ text, isChecked }: Values, api: Writes): Promise<void> {
    const changes = names
      .map((name) => [name, isSwitch(name) ? String(isChecked(name)) : text(name)] as const)
      .filter(([name, typed]) => typed !== asText(current[name]))
      .map(([name, typed]) => [name, Array.isArray(current[name]) ? typed.split('\n') : typed]);
    if (changes.length === 0) return notify('Nothing has changed.');
    await dataOf(api.PUT('/api/ApplicationSettings', { body: Object.fromEntries(changes) }));
    await reload();
    notify('Saved.');
  }

  return (
    <Form class="card" submit={`Save ${title.toLowerCase()}`} onSubmit={save}>
      <h2>{title}</h2>
      <div class="fields">
        {names.map((name) => (
          <Setting key={`${name} ${current[name]}`} name={name} current={current} reload={reload} />
        ))}
      </div>
    </Form>
  );
}

export function Settings(): VNode {
  const settings = useLoad((signal) => dataOf(kith.GET('/api/ApplicationSettings', { signal })), []);
  const history = useList((place) => kith.page('/api/ApplicationSettings/history', {}, place), []);
  const reload = (): Promise<unknown> => Promise.all([settings.reload(), history.reload()]);
  return (
    <Loaded from={settings}>
      {(current) => (
        <>
          {['Site', ...Object.keys(GROUPS)].map((title) => (
            <Group key={title} title={title} current={current} reload={reload} />
          ))}
          <h2>History</h2>
          <Paged from={history} empty="Nothing has been changed.">
            {(rows) => (
              <Table
                rows={rows}
                keyOf={({ changedAt }) => changedAt}
                columns={{
                  Time: ({ changedAt }) => <Time at={changedAt} />,
                  Admin: ({ admin }) => <MemberLink member={admin} />,
                  Changes: ({ changes }) =>
                    changes.map(({ name, from, to }) => (
                      <p key={name}>{`${inWords(name)}: from ${describe(from)} to ${describe(to)}`}</p>
                    )),
                }}
              />
            )}
          </Paged>
        </>
      )}
    </Loaded>
  );
}
