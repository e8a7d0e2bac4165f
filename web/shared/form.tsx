import { KithError } from 'kith/client';
import { type ComponentChildren, type ComponentProps, createContext, type VNode } from 'preact';
import { useContext, useId, useRef, useState } from 'preact/hooks';
import { useAction, type Writes } from './action.ts';
import { ignoreHeldKey } from './button.tsx';
import { describeError } from './errors.ts';

/** What a form holds, by the names of its fields. */
export interface Values {
  text(name: string): string;
  /** Of all the fields that have this name. */
  texts(name: string): string[];
  /** Of a `<Select>` with these options. Nothing if the form has no such field. */
  choice<Value extends string>(name: string, options: Readonly<Record<Value, string>>): Value | undefined;
  isChecked(name: string): boolean;
  files(name: string): File[];
}

const valuesOf = (data: FormData): Values => ({
  text: (name) => String(data.get(name) ?? ''),
  texts: (name) => data.getAll(name).map(String),
  choice: (name, options) =>
    (Object.keys(options) as (keyof typeof options)[]).find((value) => value === data.get(name)),
  isChecked: (name) => data.has(name),
  files: (name) => data.getAll(name).filter((each): each is File => each instanceof File && each.name !== ''),
});

/** What was typed while the answer was awaited has not been sent, so it stays. */
function resetSent(form: HTMLFormElement, sent: FormData): void {
  const areas = [...form.querySelectorAll('textarea')].map((area) => {
    const before = String(sent.get(area.name) ?? '');
    return { area, unsent: area.value.startsWith(before) ? area.value.slice(before.length) : area.value };
  });
  form.reset();
  for (const { area, unsent } of areas.filter((each) => each.unsent)) {
    area.value = unsent;
    area.dispatchEvent(new Event('input'));
  }
}

/** The server's messages for each wrong field. */
const Faults = createContext<Record<string, string[]>>({});

interface FormProps {
  readonly onSubmit: (values: Values, api: Writes) => unknown;
  /** The label of its button. */
  readonly submit: string;
  /** Shown on the button in place of the label. */
  readonly submitIcon?: VNode;
  /** More buttons, beside that one. */
  readonly actions?: ComponentChildren;
  /** A question to ask first. */
  readonly confirm?: string;
  /** Empties the fields after a success. After a failure they always keep what was typed. */
  readonly resets?: boolean;
  /** `inline` puts it on one line. */
  readonly class?: string;
  readonly children?: ComponentChildren;
}

export function Form(props: FormProps): VNode {
  const { isBusy, run } = useAction();
  const [error, setError] = useState<unknown>();
  const form = useRef<HTMLFormElement>(null);
  const faults = (error instanceof KithError && error.details) || {};
  const wrongNames = Object.keys(faults);
  const isToldByFields =
    wrongNames.length > 0 && wrongNames.every((name) => form.current?.elements.namedItem(name));

  function submit(event: Event): void {
    event.preventDefault();
    const element = form.current;
    if (!element || isBusy || (props.confirm && !confirm(props.confirm))) return;
    setError(undefined);
    run(async (api) => {
      const sent = new FormData(element);
      await props.onSubmit(valuesOf(sent), api);
      if (props.resets) resetSent(element, sent);
    }).catch(setError);
  }

  return (
    <form ref={form} class={props.class} onSubmit={submit} onInput={() => setError(undefined)}>
      <Faults.Provider value={faults}>{props.children}</Faults.Provider>
      {Boolean(error) && !isToldByFields && (
        <p class="problem" role="alert">
          {describeError(error)}
        </p>
      )}
      <div class="row">
        <button
          type="submit"
          class="primary"
          aria-busy={isBusy}
          aria-label={props.submitIcon && props.submit}
          onClick={(event) => event.detail > 1 && event.preventDefault()}
          onKeyDown={ignoreHeldKey}
        >
          {props.submitIcon ?? props.submit}
        </button>
        {props.actions}
      </div>
    </form>
  );
}

interface Labelling {
  readonly label: string;
  /** The API's name for the field, so that the server's messages appear under it. */
  readonly name: string;
  readonly hint?: ComponentChildren;
}

interface Control {
  readonly id: string;
  readonly name: string;
  readonly 'aria-invalid': boolean;
  readonly 'aria-describedby': string;
}

function Labelled({
  label,
  name,
  hint,
  children,
}: Labelling & { children: (control: Control) => VNode }): VNode {
  const id = useId();
  const fault = useContext(Faults)[name]?.join(' ');
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, name, 'aria-invalid': Boolean(fault), 'aria-describedby': `${id}-note` })}
      <small id={`${id}-note`} role={fault ? 'alert' : undefined}>
        {fault ?? hint}
      </small>
    </div>
  );
}

export function Field({ label, name, hint, ...input }: Labelling & ComponentProps<'input'>): VNode {
  return (
    <Labelled {...{ label, name, hint }}>
      {(control) => <input dir="auto" {...input} {...control} />}
    </Labelled>
  );
}

export function TextArea({ label, name, hint, ...area }: Labelling & ComponentProps<'textarea'>): VNode {
  return (
    <Labelled {...{ label, name, hint }}>
      {(control) => <textarea dir="auto" rows={4} {...area} {...control} />}
    </Labelled>
  );
}

interface SelectProps<Value extends string> extends Labelling {
  /** The label of each value. */
  readonly options: Readonly<Record<Value, string>>;
  readonly defaultValue?: NoInfer<Value>;
  readonly onChange?: (value: Value) => void;
}

export function Select<Value extends string>({
  options,
  defaultValue,
  onChange,
  ...labelling
}: SelectProps<Value>): VNode {
  return (
    <Labelled {...labelling}>
      {(control) => (
        <select {...control} onChange={(event) => onChange?.(event.currentTarget.value as Value)}>
          {Object.entries<string>(options).map(([value, label]) => (
            <option key={value} value={value} {...{ defaultSelected: value === defaultValue }}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

export function Checkbox(props: Labelling & { defaultChecked?: boolean }): VNode {
  return (
    <Labelled {...props}>
      {(control) => <input type="checkbox" defaultChecked={props.defaultChecked} {...control} />}
    </Labelled>
  );
}
