import type { VNode } from 'preact';
import { Button } from './button.tsx';
import { notify } from './notices.tsx';

/** A link to pass on. A page served over plain HTTP has no clipboard, and there a click selects it all. */
export function Copyable({ text }: { text: string }): VNode {
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => notify('Copied.'));
  return (
    <div class="copyable">
      <code class="grow">{text}</code>
      {isSecureContext && <Button onPress={copy}>Copy</Button>}
    </div>
  );
}
