import type { ComponentChildren, VNode } from 'preact';
import { useAction, type Writes } from './action.ts';
import { clearNotice, notifyError } from './notices.tsx';

interface ButtonProps {
  readonly onPress: (api: Writes) => unknown;
  /** A question to ask first. */
  readonly confirm?: string;
  /** `primary`, `danger`, `quiet`, or one's own. */
  readonly class?: string;
  readonly 'aria-label'?: string;
  readonly 'aria-pressed'?: boolean;
  readonly 'aria-expanded'?: boolean;
  readonly children: ComponentChildren;
}

/** While busy it ignores presses. It is not disabled, for that would take the keyboard's focus away. */
export function Button({ onPress, confirm: question, ...attributes }: ButtonProps): VNode {
  const { isBusy, run } = useAction();

  function press({ detail: clicks }: MouseEvent): void {
    // The second half of a double click may land on whatever the first has put under the pointer.
    if (clicks > 1 || isBusy || (question && !confirm(question))) return;
    clearNotice();
    run(onPress).catch(notifyError);
  }

  return (
    <button type="button" aria-busy={isBusy} onClick={press} onKeyDown={ignoreHeldKey} {...attributes} />
  );
}

export function ignoreHeldKey(event: KeyboardEvent): void {
  if (event.repeat && event.key === 'Enter') event.preventDefault();
}
