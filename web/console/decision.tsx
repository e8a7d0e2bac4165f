import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Writes } from '../shared/action.ts';
import { Button } from '../shared/button.tsx';
import { DraftKey, forgetDraft, useDraftKey } from '../shared/draft.ts';
import { Field } from '../shared/fields.tsx';
import { type Values, valuesOf } from '../shared/form.tsx';

export interface Option<Name extends string> {
  readonly name: Name;
  readonly label: string;
  readonly isGrave?: boolean;
  /** A question to ask first. */
  readonly confirm?: string | false;
}

interface DecisionProps<Name extends string> {
  /** What it is a draft of. The notes are still there after a look at another screen. */
  readonly draft: string;
  /** The label of each field. */
  readonly notes: Readonly<Record<string, string>>;
  readonly options: readonly Option<Name>[];
  readonly onDecide: (name: Name, notes: Values, api: Writes) => Promise<void>;
}

/** Notes, and a button for each way to decide. Enter in a field chooses none of them. */
export function Decision<Name extends string>({
  draft,
  notes,
  options,
  onDecide,
}: DecisionProps<Name>): VNode {
  const form = useRef<HTMLFormElement>(null);
  const draftKey = useDraftKey(draft);

  async function decide(name: Name, api: Writes): Promise<void> {
    await onDecide(name, valuesOf(new FormData(form.current ?? undefined)), api);
    forgetDraft(draftKey);
    form.current?.reset();
  }

  return (
    <form ref={form} class="inline decision" onSubmit={(event) => event.preventDefault()}>
      <DraftKey.Provider value={draftKey}>
        {Object.entries(notes).map(([name, label]) => (
          <Field key={name} name={name} label={label} maxLength={2000} autocomplete="off" />
        ))}
      </DraftKey.Provider>
      <div class="row">
        {options.map(({ name, label, isGrave, confirm }) => (
          <Button
            key={name}
            class={isGrave ? 'danger' : undefined}
            confirm={confirm || undefined}
            onPress={(api) => decide(name, api)}
          >
            {label}
          </Button>
        ))}
      </div>
    </form>
  );
}
