import { z } from 'zod';
import { requireFitNames } from '../../commands/accounts/members.ts';
import { requireFitCaption } from '../../commands/import.ts';
import { completeNames } from '../../domain/accounts/member.ts';
import { VISIBILITIES, type Visibility } from '../../domain/posts/post.ts';
import { invalid } from '../../domain/refusal.ts';
import { canonicalEmail, caseless } from '../../domain/spelling.ts';
import type { Settings } from '../../platform/settings.ts';
import { choice, email, filledText, nameOrBlank, username } from '../../wire/fields.ts';
import { parseInput } from '../../wire/input.ts';
import type { Layout } from './csv.ts';
import { type DateRules, readDate } from './dates.ts';

export const FILES = ['members', 'friendships', 'posts'] as const;
export type FileKind = (typeof FILES)[number];

export interface RowRules extends DateRules {
  readonly settings: Settings;
  /** For posts that have none. */
  readonly visibility?: Visibility;
}

type Cells = Partial<Record<string, string>>;

/** What a file's columns are called, and how its rows become those of its staging table. */
export interface RowReader extends Layout<string> {
  /** Throws a `Refusal` for a bad row. */
  read(cells: Cells): Promise<object>;
}

const EMAIL = ['email', 'email address', 'user email', 'member email', 'mail'];
const CREATED_AT = ['created_at', 'created', 'created on', 'date created', 'date', 'timestamp'];

const EMPTY = /^\s*(NULL|\\N|0000-00-00( 00:00:00)?)?\s*$/;
const SPREADSHEET_ERROR = /^#(NAME\?|REF!|VALUE!|DIV\/0!|NUM!|NULL!|N\/A|ERROR!)$/;

/** Without the cells that are empty, in any of the ways in which databases say so. */
function filled(cells: Cells): Cells {
  const given = Object.entries(cells).filter(([, cell = '']) => !EMPTY.test(cell));
  const lost = given.find(([, cell = '']) => SPREADSHEET_ERROR.test(cell));
  if (lost) throw invalid(lost[0], `A spreadsheet has replaced this with ${lost[1]}.`);
  return Object.fromEntries(given);
}

const dateIn = ({ created_at }: Cells, rules: DateRules): Date | undefined =>
  created_at === undefined ? undefined : readDate('created_at', created_at, rules);

function memberReader(rules: RowRules): RowReader {
  const schema = z.object({
    email,
    username: username(rules.settings.MAX_USERNAME_LENGTH),
    name: nameOrBlank(200).optional(),
    first_name: nameOrBlank(100).optional(),
    last_name: nameOrBlank(100).optional(),
  });
  return {
    headings: {
      email: EMAIL,
      username: ['username', 'user login', 'login', 'handle'],
      name: ['name', 'full name', 'display name'],
      first_name: ['first_name', 'given name'],
      last_name: ['last_name', 'surname', 'family name'],
      created_at: ['joined_at', 'joined', 'date joined', 'registered at', 'user registered', ...CREATED_AT],
    },
    required: ['email', 'username'],
    async read(given) {
      const cells = filled(given);
      const row = parseInput(schema, cells, 'row');
      const fullName = row.name ?? (row.first_name || row.last_name ? undefined : row.username);
      const names = completeNames({ fullName, firstName: row.first_name, lastName: row.last_name });
      const identity = { email: row.email, username: row.username, ...names };
      await requireFitNames(rules.settings, '', identity);
      return {
        email: canonicalEmail(row.email),
        username: caseless(row.username),
        identity,
        created_at: dateIn(cells, rules),
      };
    },
  };
}

function friendshipReader(rules: RowRules): RowReader {
  const schema = z.object({ email, friend_email: email });
  return {
    headings: {
      email: EMAIL,
      friend_email: ['friend_email', "friend's email", 'friend email address', 'friend'],
      created_at: [...CREATED_AT, 'since', 'friends since'],
    },
    required: ['email', 'friend_email'],
    async read(given) {
      const cells = filled(given);
      const row = parseInput(schema, cells, 'row');
      const [one, other] = [row.email, row.friend_email].map(canonicalEmail);
      if (one === other) throw invalid('friend_email', 'A member cannot be their own friend.');
      return { email: one, friend_email: other, created_at: dateIn(cells, rules) };
    },
  };
}

const visibilityField: z.ZodType<Visibility> = choice(VISIBILITIES, {
  everyone: 'Public',
  'friends only': 'Friends',
  private: 'OnlyMe',
  'only me': 'OnlyMe',
  only_me: 'OnlyMe',
});

function postReader(rules: RowRules): RowReader {
  const schema = z.object({
    email,
    text: filledText(rules.settings.MAX_CAPTION_LENGTH),
    visibility: visibilityField.optional(),
  });
  return {
    headings: {
      email: [...EMAIL, 'author email'],
      text: ['text', 'caption', 'content', 'body', 'message'],
      created_at: [...CREATED_AT, 'posted at', 'published at'],
      visibility: ['visibility', 'privacy', 'audience'],
    },
    // A column under a heading that is not known here must not go unnoticed, and widen who sees a post.
    required: ['email', 'text', 'created_at', ...(rules.visibility ? [] : ['visibility'])],
    async read(given) {
      const cells = filled(given);
      const row = parseInput(schema, cells, 'row');
      const created_at = dateIn(cells, rules);
      if (!created_at) throw invalid('created_at', 'This is required.');
      await requireFitCaption(rules.settings, row.text);
      return {
        email: canonicalEmail(row.email),
        text: row.text.trim(),
        visibility: row.visibility ?? rules.visibility,
        created_at,
      };
    },
  };
}

export const READERS: Record<FileKind, (rules: RowRules) => RowReader> = {
  members: memberReader,
  friendships: friendshipReader,
  posts: postReader,
};
