import * as Profile from '../../domain/accounts/profile.ts';
import { mentionsIn } from '../../domain/posts/tags.ts';
import { idsOfUsernames } from '../../projections/accounts/queries.ts';
import type { Command } from '../engine/command.ts';
import { stateOf } from '../engine/execute.ts';

interface Version {
  readonly text: string;
  readonly mentionedIds: readonly string[];
}

/** A name that was in the text before an edit keeps its meaning, whoever goes by it now. */
export async function mentionedIn(
  { view, services }: Command,
  text: string,
  before: Version = { text: '', mentionedIds: [] },
): Promise<string[]> {
  const most = services.settings.MAX_MENTIONS;
  const names = mentionsIn(text, most);
  const keptNames = mentionsIn(before.text, most).filter((name) => names.includes(name));
  async function ifKept(memberId: string): Promise<string[]> {
    const { usernames } = await stateOf(services, Profile.stream(memberId));
    return usernames.some((name) => keptNames.includes(name.toLowerCase())) ? [memberId] : [];
  }
  const [kept, added] = await Promise.all([
    keptNames.length > 0 ? Promise.all(before.mentionedIds.map(ifKept)) : [],
    idsOfUsernames(
      view,
      names.filter((name) => !keptNames.includes(name)),
    ),
  ]);
  return [...new Set([...kept.flat(), ...added])];
}
