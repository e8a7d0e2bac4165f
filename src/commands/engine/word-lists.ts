import { type DomainEvent, writingIn } from '../../domain/events.ts';
import {
  createListMatcher,
  type ListName,
  type WordLists,
} from '../../domain/moderation/text-scoring/index.ts';
import { invalid } from '../../domain/refusal.ts';
import { memoize } from '../../platform/memoize.ts';
import type { Settings } from '../../platform/settings.ts';

export const wordListsOf = (settings: Settings): WordLists => ({
  reject: settings.ContentModeration__RejectWords,
  flag: settings.ContentModeration__FlagWords,
  allow: settings.ContentModeration__AllowWords,
});

const matcherFor = memoize((settings: Settings) => createListMatcher(wordListsOf(settings)));

function textsIn(event: DomainEvent): [field: string, text: string][] {
  const texts = Object.entries(writingIn(event)?.texts ?? {});
  return texts.map(([field, text]) => [field, [text ?? []].flat().join('\n')]);
}

/**
 * The first field of an event that would show others a listed word. Held text is left to screening. Text
 * that the `earlier` events had published already passes, so that its author can still narrow its audience.
 */
export async function fieldWithListedWord(
  settings: Settings,
  list: ListName,
  event: DomainEvent,
  earlier: () => Promise<DomainEvent[]>,
): Promise<string | undefined> {
  if ('held' in event.data && event.data.held) return undefined;
  const listed = textsIn(event).filter(([, text]) => matcherFor(settings)(text).includes(list));
  if (listed.length === 0) return undefined;
  const before = new Map((await earlier()).filter(isEarlierVersionOf(event)).flatMap(textsIn));
  return listed.find(([field, text]) => before.get(field) !== text)?.[0];
}

// Words that are kept under a member, such as messages to a stranger, are new each time.
const isEarlierVersionOf =
  (event: DomainEvent) =>
  (other: DomainEvent): boolean =>
    writingIn(event)?.target.targetType !== 'Member' && !('held' in other.data && other.data.held);

export async function refuseListedWords(
  settings: Settings,
  events: readonly DomainEvent[],
  earlier: () => Promise<DomainEvent[]> = async () => [],
): Promise<void> {
  for (const event of events) {
    const field = await fieldWithListedWord(settings, 'reject-list', event, earlier);
    if (field) throw invalid(field, 'This holds a word that is not allowed on this site.');
  }
}
