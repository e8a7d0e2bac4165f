import { createContext, type RefCallback } from 'preact';
import { useCallback, useContext } from 'preact/hooks';
import { MeContext } from './signed-in.tsx';

// A draft is what has been put into a form. It outlasts other screens and a reload, until the form is sent.

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Where the draft of the form around is stored, if it has one. */
export const DraftKey = createContext<string | undefined>(undefined);

/** `of` says what it is a draft of, such as `comment:POST_ID`. */
export function useDraftKey(of: string | undefined): string | undefined {
  const me = useContext(MeContext)?.data;
  return me && of && `draft:${me.id}:${of}:`;
}

/** A `ref` for a field. The audience is kept like the text, so that a private draft never comes back public. */
export function useDrafted(label: string): RefCallback<Control> {
  const draftKey = useContext(DraftKey);
  return useCallback(
    (control) => {
      if (!control || !draftKey || ['file', 'password'].includes(control.type)) return;
      const key = draftKey + label;
      const property = control.type === 'checkbox' ? 'checked' : 'value';
      const kept = sessionStorage.getItem(key);
      if (kept) Reflect.set(control, property, JSON.parse(kept));
      control.addEventListener('input', () =>
        sessionStorage.setItem(key, JSON.stringify(Reflect.get(control, property))),
      );
    },
    [draftKey, label],
  );
}

export function forgetDraft(draftKey: string | undefined): void {
  for (const key of Object.keys(sessionStorage))
    if (draftKey && key.startsWith(draftKey)) sessionStorage.removeItem(key);
}
