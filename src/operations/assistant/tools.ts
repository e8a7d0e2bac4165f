import { z } from 'zod';
import type { Command } from '../../commands/engine/command.ts';
import { word } from '../../domain/notifications/wording.ts';
import type { ToolCall, ToolDefinition } from '../../platform/assistant/model.ts';
import type { MemberCard } from '../../projections/accounts/queries.ts';
import { readFeed } from '../../projections/feed/queries.ts';
import { listInbox } from '../../projections/notifications/inbox-queries.ts';
import type { Paging } from '../../projections/paging.ts';
import type { FullPost } from '../../projections/posts/post-queries.ts';
import { findBlogs, findPeople, findPosts } from '../../projections/search/queries.ts';

// A tool only reads, and only through the member's own view. What it gives goes to the model and nowhere else.

interface Tool<Input = unknown> {
  readonly description: string;
  readonly input: z.ZodType<Input>;
  read(command: Command, input: Input): Promise<object[]>;
}

const tool = <Input>(definition: Tool<Input>): Tool => definition;

const FIRST_FEW: Paging = { offset: 0, limit: 10, sortBy: 'relevance', sortOrder: 'desc' };
const LONGEST_EXCERPT = 1000;

const search = z.object({
  query: z
    .string()
    .min(1)
    .max(200)
    .refine((text) => !text.includes('\0') && text.isWellFormed())
    .describe('A few words.'),
});

const excerpt = (text: string): string =>
  text.length > LONGEST_EXCERPT ? `${text.slice(0, LONGEST_EXCERPT).toWellFormed()}…` : text;

const person = ({ fullName, username }: MemberCard): object => ({ fullName, username });

function post({ id, author, caption, createdAt, commentsCount, shared }: FullPost): object {
  return {
    id,
    author: person(author),
    caption: excerpt(caption),
    createdAt,
    commentsCount,
    shares: shared && post(shared),
  };
}

const TOOLS = new Map<string, Tool>(
  Object.entries({
    read_feed: tool({
      description: "The newest posts in the member's home feed.",
      input: z.object({}),
      async read({ view, services, actorId }) {
        const request = { sessionId: `assistant ${actorId}`, sort: 'recent', paging: FIRST_FEW } as const;
        return (await readFeed(view, services.cache, request)).items.map(({ item }) => post(item));
      },
    }),
    read_notifications: tool({
      description: "The member's notifications, the most pressing first.",
      input: z.object({ unreadOnly: z.boolean().nullish() }),
      async read({ view }, { unreadOnly }) {
        const filter = { status: unreadOnly ? ('Unread' as const) : undefined, includeExpired: false };
        return (await listInbox(view, filter, FIRST_FEW)).items.map((row) => ({
          message: excerpt(row.custom?.message ?? word(row).message),
          status: row.status,
          createdAt: row.created_at,
        }));
      },
    }),
    search_posts: tool({
      description: 'Finds posts that the member may see.',
      input: search,
      read: async ({ view }, { query }) => (await findPosts(view, query, FIRST_FEW)).items.map(post),
    }),
    search_blogs: tool({
      description: 'Finds published blogs.',
      input: search,
      read: async ({ view }, { query }) =>
        (await findBlogs(view, query, FIRST_FEW)).items.map(({ slug, title, summary, author }) => ({
          slug,
          title,
          summary: excerpt(summary),
          author: person(author),
        })),
    }),
    search_people: tool({
      description: 'Finds members by name or username.',
      input: search,
      read: async ({ view }, { query }) =>
        (await findPeople(view, query, FIRST_FEW)).items.map(({ card, relationship }) => ({
          ...person(card),
          isFriend: relationship.status === 'Friends',
        })),
    }),
  }),
);

export const toolDefinitions: ToolDefinition[] = [...TOOLS].map(([name, { description, input }]) => {
  const { $schema: _, ...parameters } = z.toJSONSchema(input);
  return { type: 'function', function: { name, description, parameters } };
});

function parseArguments(text: string): unknown {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch {
    return undefined;
  }
}

/** A mistake of the model's is told to the model, which may then correct it. */
export async function runTool(
  command: Command,
  { function: { name, arguments: given } }: ToolCall,
): Promise<{ results: object[] } | { error: string }> {
  const chosen = TOOLS.get(name);
  if (!chosen) return { error: `There is no such tool. Choose from ${[...TOOLS.keys()].join(', ')}.` };
  const input = chosen.input.safeParse(parseArguments(given));
  if (!input.success) return { error: z.prettifyError(input.error) };
  return { results: await chosen.read(command, input.data) };
}
