import { Search } from 'lucide';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Form } from '../../shared/form.tsx';
import { Icon } from './icon.tsx';

interface SearchBoxProps {
  readonly hint: string;
  readonly text: string | undefined;
  readonly onSearch: (text: string) => void;
}

export function SearchBox({ hint, text, onSearch }: SearchBoxProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  // The Back button changes the search too.
  useLayoutEffect(() => input.current?.form?.reset(), [text]);
  return (
    <Form
      class="reply-box"
      submit="Search"
      submitIcon={<Icon of={Search} />}
      onSubmit={(values) => onSearch(values.text('q').trim())}
    >
      <input
        ref={input}
        type="search"
        name="q"
        aria-label="Search for"
        placeholder={hint}
        defaultValue={text}
        dir="auto"
      />
    </Form>
  );
}
