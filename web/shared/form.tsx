import { KithError } from 'kith/client';
import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useAction, type Writes } from './action.ts';
import { ignoreHeldKey } from './button.tsx';
import { DraftKey, forgetDraft, useDraftKey } from './draft.ts';
import { describeError } from './errors.ts';
import { Faults } from './fields.tsx';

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

export const valuesOf = (data: FormData): Values => ({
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

interface FormProps {
  readonly onSubmit: (values: Values, api: Writes) => unknown;
  /** The label of its button. */
  readonly submit: string;
  /** Shown on the button in place of the label. */
  readonly submitIcon?: VNode;
  /** Its button looks like a warning. */
  readonly isGrave?: boolean;
  /** More buttons, beside that one. */
  readonly actions?: ComponentChildren;
  /** A question to ask first. */
  readonly confirm?: string;
  /** Empties the fields after a success. After a failure they always keep what was typed. */
  readonly resets?: boolean;
  /** What it is a draft of, such as `comment:POST_ID`. Its fields then outlast other screens and a reload. */
  readonly draft?: string;
  /** `inline` puts it on one line. */
  readonly class?: string;
  readonly children?: ComponentChildren;
}

export function Form(props: FormProps): VNode {
  const draftKey = useDraftKey(props.draft);
  const { isBusy, run } = useAction(draftKey);
  const [error, setError] = useState<unknown>();
  const form = useRef<HTMLFormElement>(null);
  const faults = (error instanceof KithError && error.details) || {};
  const hasPlaceFor = (name: string): unknown =>
    form.current?.querySelector(`.field > [name="${CSS.escape(name)}"]`);
  const isToldByFields = Object.keys(faults).length > 0 && Object.keys(faults).every(hasPlaceFor);

  function submit(event: Event): void {
    event.preventDefault();
    const element = form.current;
    if (!element || isBusy || (props.confirm && !confirm(props.confirm))) return;
    setError(undefined);
    run(async (api) => {
      const sent = new FormData(element);
      await props.onSubmit(valuesOf(sent), api);
      forgetDraft(draftKey);
      if (props.resets) resetSent(element, sent);
    }).catch(setError);
  }

  return (
    <form ref={form} class={props.class} onSubmit={submit} onInput={() => setError(undefined)}>
      <DraftKey.Provider value={draftKey}>
        <Faults.Provider value={faults}>{props.children}</Faults.Provider>
      </DraftKey.Provider>
      {Boolean(error) && !isToldByFields && (
        <p class="problem" role="alert">
          {describeError(error)} {error instanceof TypeError && 'What you typed is kept, so try again.'}
        </p>
      )}
      <div class="row">
        <button
          type="submit"
          class={props.isGrave ? 'danger' : 'primary'}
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
