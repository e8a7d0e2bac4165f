import { SendHorizontal } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { useDrafted } from '../../shared/draft.ts';
import { Form, type Values } from '../../shared/form.tsx';
import { Icon } from './icon.tsx';

interface WritingAreaProps {
  readonly label: string;
  readonly name: string;
  readonly autofocus?: boolean;
  readonly onInput?: () => void;
  readonly onKeyDown?: (event: KeyboardEvent) => void;
}

/** A field of a form, which grows with its text. */
export function WritingArea({ label, ...area }: WritingAreaProps): VNode {
  return (
    <textarea
      ref={useDrafted(label)}
      class="writing"
      aria-label={label}
      placeholder={label}
      rows={1}
      dir="auto"
      {...area}
    />
  );
}

function sendOnEnter(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  (event.currentTarget as HTMLTextAreaElement).form?.requestSubmit();
}

interface ReplyBoxProps extends Pick<WritingAreaProps, 'label' | 'autofocus' | 'onInput'> {
  /** What it is a draft of. */
  readonly draft: string;
  readonly onSend: (content: string, api: Writes, values: Values) => unknown;
  /** More fields, such as attachments. */
  readonly children?: ComponentChildren;
}

/** One line to write in and a button, for comments, replies and messages. */
export function ReplyBox({ draft, onSend, children, ...area }: ReplyBoxProps): VNode {
  function send(values: Values, api: Writes): unknown {
    const content = values.text('content');
    return (content.trim() !== '' || values.files('files').length > 0) && onSend(content, api, values);
  }

  return (
    <Form
      class="reply-box"
      draft={draft}
      submit="Send"
      submitIcon={<Icon of={SendHorizontal} />}
      resets
      onSubmit={send}
    >
      {children}
      <WritingArea name="content" onKeyDown={sendOnEnter} {...area} />
    </Form>
  );
}
