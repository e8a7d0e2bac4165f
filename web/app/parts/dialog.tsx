import { Ellipsis, X } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Notices } from '../../shared/notices.tsx';
import { useAddress } from '../../shared/router.tsx';
import { createStore, useStore } from '../../shared/store.ts';
import { Icon } from './icon.tsx';

const dialog = createStore<{ title: string; content: ComponentChildren } | undefined>(undefined);

/** It takes the place of any that is open. */
export const openDialog = (title: string, content: ComponentChildren): void => dialog.set({ title, content });
export const closeDialog = (): void => dialog.set(undefined);

/** Where they appear. The browser keeps the focus inside, and gives it back afterwards. */
export function Dialogs(): VNode {
  const shown = useStore(dialog);
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => closeDialog, [useAddress()]);
  useLayoutEffect(() => {
    if (!shown) return element.current?.close();
    element.current?.showModal();
    element.current?.querySelector<HTMLElement>('.stack :is(.picker, input, textarea, button)')?.focus();
  }, [shown]);

  /** What has something to lose, such as a form or recovery codes, is closed only on purpose. */
  function closeFromOutside({ target, detail: clicks }: MouseEvent): void {
    if (target === element.current && clicks === 1 && !element.current?.querySelector('form, pre'))
      closeDialog();
  }

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape closes it too.
    <dialog
      ref={element}
      onClick={closeFromOutside}
      aria-label={shown?.title}
      onClose={() => element.current?.open || closeDialog()}
    >
      {shown && (
        <>
          <header class="row">
            <h2 class="grow" dir="auto">
              {shown.title}
            </h2>
            <Button class="quiet round" aria-label="Close" onPress={closeDialog}>
              <Icon of={X} />
            </Button>
          </header>
          <div key={shown.title} class="stack">
            {shown.content}
          </div>
          <Notices />
        </>
      )}
    </dialog>
  );
}

export interface Choice {
  readonly label: string;
  readonly onPress: (api: Writes) => unknown;
  /** A question to ask first. */
  readonly confirm?: string;
}

/** What `false` stands for is not offered. */
export type Choices = readonly (Choice | false)[];

export function Menu({ label, choices }: { label: string; choices: Choices }): VNode {
  async function choose({ onPress }: Choice, api: Writes): Promise<void> {
    const menu = dialog.get();
    await onPress(api);
    if (dialog.get() === menu) closeDialog();
  }

  const list = (
    <div class="menu">
      {choices
        .filter((choice) => choice !== false)
        .map((choice) => (
          <Button key={choice.label} confirm={choice.confirm} onPress={(api) => choose(choice, api)}>
            {choice.label}
          </Button>
        ))}
    </div>
  );
  return (
    <Button class="quiet round" aria-label={label} onPress={() => openDialog(label, list)}>
      <Icon of={Ellipsis} />
    </Button>
  );
}
