import * as Import from '../domain/accounts/import.ts';
import type * as Member from '../domain/accounts/member.ts';
import * as Profile from '../domain/accounts/profile.ts';
import * as Relationship from '../domain/friendships/relationship.ts';
import { derivedId } from '../domain/ids.ts';
import * as Post from '../domain/posts/post.ts';
import { canonicalEmail } from '../domain/spelling.ts';
import { START } from '../eventstore/store.ts';
import type { Settings } from '../platform/settings.ts';
import { requireAccount } from '../projections/admin/queries.ts';
import type { Services } from '../services.ts';
import { signForGood } from '../vault/site-key.ts';
import { createAccount, memberIdByEmail } from './accounts/members.ts';
import { backdated, type Command, idFor, newCommand } from './engine/command.ts';
import { execute, stateOf } from './engine/execute.ts';
import { refuseListedWords } from './engine/word-lists.ts';
import { nextFriendshipId } from './friendships/ids.ts';
import { createPost } from './posts/posts.ts';

// Every id here derives from what is imported, so a second run finds the work of the first, also what has
// been deleted since. The site's key is part of it, or an id would confirm a guess at an email or a text.

export interface Importer {
  readonly services: Services;
  readonly startedAt: Date;
}

/** Adds something that Kith lacks. After a failure it may be called again. */
export type Addition = () => Promise<unknown>;

const idOf = async ({ services }: Importer, ...parts: (string | number)[]): Promise<string> =>
  derivedId('import', await signForGood(services.vault, 'import', ...parts));

function commandAt<Actor extends string | undefined>(
  { services, startedAt }: Importer,
  actorId: Actor,
  commandId: string,
  time = startedAt,
): Command<Actor> {
  const origin = { commandId, importedAt: startedAt.toISOString() };
  return backdated(newCommand(services, actorId, origin, { since: START }), time);
}

const emailIdOf = (importer: Importer, email: string): Promise<string> =>
  idOf(importer, 'email', canonicalEmail(email));

/**
 * `new`: the id is the one that they would get. `known`: from an earlier import. `matched`: they signed up
 * here. `unproven`: someone signed up here with the email, and may not be its owner.
 */
export type Standing = 'new' | 'known' | 'matched' | 'unproven' | 'closed';

export interface Person {
  readonly id: string;
  readonly standing: Standing;
  readonly commandId: string;
}

async function hasProvenEmail(services: Services, memberId: string): Promise<boolean> {
  const { emailVerified, roles } = await requireAccount(services.db, memberId);
  return emailVerified || roles.length > 0;
}

/** Whom an email in the files stands for. */
export async function identify(importer: Importer, email: string, attempt = 0): Promise<Person> {
  const { services } = importer;
  const emailId = await emailIdOf(importer, email);
  const commandId = derivedId(emailId, attempt);
  const id =
    (await stateOf(services, Import.matchStream(emailId))) ??
    idFor(commandAt(importer, undefined, commandId), 'member');
  const { standing } = await stateOf(services, Profile.stream(id));
  // An import was killed halfway through this member, and a sign-up has since freed their names.
  if (standing === 'abandoned') return identify(importer, email, attempt + 1);
  if (standing !== 'unknown') return { id, commandId, standing: standing === 'closed' ? 'closed' : 'known' };
  const holderId = await memberIdByEmail(services, email);
  if (!holderId) return { id, commandId, standing: 'new' };
  return {
    id: holderId,
    commandId,
    standing: (await hasProvenEmail(services, holderId)) ? 'matched' : 'unproven',
  };
}

export async function importMember(
  importer: Importer,
  { commandId }: Person,
  identity: Member.Identity,
  joinedAt?: Date,
): Promise<void> {
  await createAccount(commandAt(importer, undefined, commandId, joinedAt), identity);
}

/** Without this, a later run would bring back someone who had closed the account. */
export async function recordMatch(
  importer: Importer,
  { id, commandId }: Person,
  email: string,
): Promise<void> {
  const stream = Import.matchStream(await emailIdOf(importer, email));
  await execute(commandAt(importer, undefined, commandId), stream, (matchedId) =>
    Import.match(matchedId, id),
  );
}

/** Nothing if the two have had a request or a block between them. */
export async function friendshipToAdd(
  importer: Importer,
  pair: Relationship.Pair,
  since?: Date,
): Promise<Addition | undefined> {
  const { services } = importer;
  const stream = Relationship.history(pair);
  if (await stateOf(services, stream)) return undefined;
  return async () => {
    const friendshipId = await nextFriendshipId(services);
    const command = commandAt(importer, undefined, derivedId('import', stream.name), since);
    await execute(command, stream, (haveHistory) => Relationship.bringOver(haveHistory, pair, friendshipId), {
      isLikelyNew: true,
    });
  };
}

export interface OldPost {
  readonly authorId: string;
  readonly caption: string;
  readonly visibility: Post.Visibility;
  readonly createdAt: Date;
}

export function requireFitCaption(settings: Settings, caption: string): Promise<void> {
  const content = {
    caption,
    visibility: 'OnlyMe' as const,
    hashtags: [],
    mentionedIds: [],
    taggedIds: [],
    mediaIds: [],
  };
  return refuseListedWords(settings, Post.create(null, { postId: '', authorId: '' }, content));
}

/** Nothing if the author's post of that time and text has been imported before. */
export async function postToAdd(
  importer: Importer,
  { authorId, caption, visibility, createdAt }: OldPost,
): Promise<Addition | undefined> {
  const commandId = await idOf(importer, 'post', authorId, createdAt.getTime(), caption.normalize());
  const command = commandAt(importer, authorId, commandId, createdAt);
  if (await importer.services.store.lastOfStream(Post.stream(idFor(command, 'post')).name)) return undefined;
  return () => createPost(command, { caption, visibility, taggedUserIds: [] });
}
