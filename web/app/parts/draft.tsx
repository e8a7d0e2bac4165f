import { SendHorizontal } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Form, type Values } from '../../shared/form.tsx';
import { useMe } from '../../shared/signed-in.tsx';
import { Icon } from './icon.tsx';

interface DraftProps {
  /** What it is a draft of, such as `comment:POST_ID`. */
  readonly of: string;
  readonly label: string;
  readonly name: string;
  readonly sendsOnEnter?: boolean;
  readonly onInput?: () => void;
}

/** A text area whose text outlasts other screens and a reload, until its form is reset. */
export function Draft({ of, label, name, sendsOnEnter, onInput }: DraftProps): VNode {
  const key = `draft:${useMe().id}:${of}`;
  const element = useRef<HTMLTextAreaElement>(null);

  useLayoutEffect(() => {
    if (!element.current) return;
    element.current.value = sessionStorage.getItem(key) ?? '';
    // It is not removed with the area, since a dialog closes before its form is reset.
    element.current.form?.addEventListener('reset', () => sessionStorage.removeItem(key));
  }, [key]);

  function sendOnEnter(event: KeyboardEvent): void {
    if (!sendsOnEnter || event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    element.current?.form?.requestSubmit();
  }

  return (
    <textarea
      ref={element}
      class="draft"
      name={name}
      aria-label={label}
      placeholder={label}
      rows={1}
      dir="auto"
      onKeyDown={sendOnEnter}
      onInput={({ currentTarget }) => {
        sessionStorage.setItem(key, currentTarget.value);
        onInput?.();
      }}
    />
  );
}

interface ReplyBoxProps extends Pick<DraftProps, 'of' | 'label' | 'onInput'> {
  readonly onSend: (content: string, api: Writes, values: Values) => unknown;
  /** More fields, such as attachments. */
  readonly children?: ComponentChildren;
}

/** One line to write in and a button, for comments, replies and messages. */
export function ReplyBox({ onSend, children, ...draft }: ReplyBoxProps): VNode {
  function send(values: Values, api: Writes): unknown {
    const content = values.text('content');
    return (content.trim() !== '' || values.files('files').length > 0) && onSend(content, api, values);
  }

  return (
    <Form class="reply-box" submit="Send" submitIcon={<Icon of={SendHorizontal} />} resets onSubmit={send}>
      {children}
      <Draft name="content" sendsOnEnter {...draft} />
    </Form>
  );
}
