import { type ComponentChildren, type ComponentProps, createContext, type VNode } from 'preact';
import { useContext, useId } from 'preact/hooks';
import { useDrafted } from './draft.ts';

/** The server's messages for each wrong field of the form around. */
export const Faults = createContext<Record<string, string[]>>({});

interface Labelling {
  readonly label: string;
  /** The API's name for the field, so that the server's messages appear under it. */
  readonly name: string;
  readonly hint?: ComponentChildren;
}

interface Control {
  readonly ref: ReturnType<typeof useDrafted>;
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
  const ref = useDrafted(label);
  const fault = useContext(Faults)[name]?.join(' ');
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ ref, id, name, 'aria-invalid': Boolean(fault), 'aria-describedby': `${id}-note` })}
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
