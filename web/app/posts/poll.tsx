import { dataOf, type Schemas } from 'kith/client';
import { Check } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Checkbox, Field } from '../../shared/fields.tsx';
import type { Values } from '../../shared/form.tsx';
import { Icon } from '../parts/icon.tsx';
import { counted } from '../parts/words.tsx';

const MOST_OPTIONS = 10;

interface PollProps {
  readonly postId: string;
  readonly poll: Schemas['Poll'];
  readonly onVoted?: (poll: Schemas['Poll']) => void;
}

export function Poll({ postId, poll, onVoted }: PollProps): VNode {
  const { options, isMultiple, isClosed, votersCount, myVotes } = poll;

  async function vote(index: number, api: Writes): Promise<void> {
    const others = isMultiple ? myVotes.filter((each) => each !== index) : [];
    const body = { choices: myVotes.includes(index) ? others : [...others, index] };
    onVoted?.(await dataOf(api.POST('/api/Post/{postId}/votes', { params: { path: { postId } }, body })));
  }

  function option({ text, votes }: (typeof options)[number], index: number): VNode {
    const share = `${Math.round((100 * votes) / (votersCount || 1))}%`;
    const content = (
      <>
        <span class="bar" style={{ width: share }} />
        <bdi class="grow">{text}</bdi>
        {myVotes.includes(index) && <Icon of={Check} />}
        <span>{share}</span>
      </>
    );
    if (isClosed || !onVoted) return <div class="option">{content}</div>;
    return (
      <Button class="option" aria-pressed={myVotes.includes(index)} onPress={(api) => vote(index, api)}>
        {content}
      </Button>
    );
  }

  return (
    <div class="poll">
      {options.map(option)}
      <p class="muted">
        {counted(votersCount, 'person', 'people')} voted
        {isClosed ? ' · Closed' : isMultiple && ' · Choose any'}
      </p>
    </div>
  );
}

/** Fields of a form, which `pollIn` reads. Filling the last option brings another. */
export function PollFields(): VNode {
  const [count, setCount] = useState(2);
  return (
    <div class="stack inset">
      {Array.from({ length: count }, (_, index) => (
        <Field
          key={index}
          label={`Option ${index + 1}`}
          name="options"
          required={index < 2}
          onInput={() => index === count - 1 && setCount(Math.min(count + 1, MOST_OPTIONS))}
        />
      ))}
      <Checkbox label="Allow several answers" name="isMultiple" />
    </div>
  );
}

export function pollIn({ texts, isChecked }: Values): { options: string[]; isMultiple: boolean } | undefined {
  const options = texts('options').filter((text) => text.trim());
  return options.length > 0 ? { options, isMultiple: isChecked('isMultiple') } : undefined;
}
