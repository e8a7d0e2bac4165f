import { dataOf, type Schemas } from 'kith/client';
import { SmilePlus, ThumbsUp } from 'lucide';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { closeDialog, openDialog } from './dialog.tsx';
import { Icon } from './icon.tsx';

export type Reaction = Schemas['Reaction']['type'];
type Counts = Schemas['ReactionCounts'];

export const EMOJI: Record<Reaction, string> = {
  Like: '👍',
  Love: '❤️',
  Haha: '😄',
  Wow: '😮',
  Sad: '😢',
  Angry: '😠',
};
const REACTIONS = Object.keys(EMOJI) as Reaction[];
const keyOf = (type: Reaction): keyof Counts => type.toLowerCase() as keyof Counts;

/** Choosing the present one again takes it back. */
export function chooseReaction(
  present: Reaction | null,
  react: (type: Reaction | null, api: Writes) => Promise<unknown>,
): void {
  const buttons = REACTIONS.map((type) => (
    <Button
      key={type}
      aria-label={type}
      aria-pressed={type === present}
      onPress={(api) => react(type === present ? null : type, api).then(closeDialog)}
    >
      {EMOJI[type]}
    </Button>
  ));
  openDialog('React', <div class="emoji">{buttons}</div>);
}

/** The three most given. */
export const topEmoji = (counts: Counts): string =>
  REACTIONS.filter((type) => counts[keyOf(type)] > 0)
    .sort((a, b) => counts[keyOf(b)] - counts[keyOf(a)])
    .slice(0, 3)
    .map((type) => EMOJI[type])
    .join('');

interface Reacted {
  readonly reactions: Counts;
  readonly userReaction: Reaction | null;
}

function withReaction({ reactions, userReaction: before }: Reacted, type: Reaction | null): Reacted {
  const counts = { ...reactions, total: reactions.total + (type ? 1 : 0) - (before ? 1 : 0) };
  if (before) counts[keyOf(before)]--;
  if (type) counts[keyOf(type)]++;
  return { reactions: counts, userReaction: type };
}

interface ReactionButtonsProps {
  readonly kind: 'Post' | 'Comment';
  readonly item: Reacted & { readonly id: string };
  readonly onChange: (change: Reacted) => void;
}

export function ReactionButtons({ kind, item, onChange }: ReactionButtonsProps): VNode {
  const { id, reactions, userReaction: mine } = item;

  /** It is shown before it is sent, so that the hub's count, which includes it, has the last word. */
  async function react(type: Reaction | null, api: Writes): Promise<void> {
    const path = `/api/${kind}/{id}/reactions` as const;
    const params = { path: { id } };
    onChange(withReaction(item, type));
    try {
      await (type
        ? dataOf(api.POST(path, { params, body: { type } }))
        : dataOf(api.DELETE(path, { params })));
    } catch (error) {
      onChange({ reactions, userReaction: mine });
      throw error;
    }
  }

  return (
    <>
      <Button class="quiet" aria-pressed={mine !== null} onPress={(api) => react(mine ? null : 'Like', api)}>
        {mine && mine !== 'Like' ? <span aria-hidden="true">{EMOJI[mine]}</span> : <Icon of={ThumbsUp} />}
        <span class="label">{mine ?? 'Like'}</span>
      </Button>
      <Button class="quiet" aria-label="Choose a reaction" onPress={() => chooseReaction(mine, react)}>
        <Icon of={SmilePlus} />
      </Button>
    </>
  );
}
