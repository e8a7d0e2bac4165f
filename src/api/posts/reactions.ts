import { z } from 'zod';
import { type Item, react, requireItem, withdrawReaction } from '../../commands/posts/reactions.ts';
import { REACTIONS } from '../../domain/posts/reaction.ts';
import { found } from '../../domain/refusal.ts';
import {
  listReactions,
  type ReactionRow,
  reactionCountsOf,
} from '../../projections/posts/reaction-queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { choice, id, timestamp } from '../../wire/fields.ts';
import { presentCounts, ReactionCounts } from '../../wire/reactions.ts';
import { list } from '../http/lists.ts';
import { createdOrRepeated, noContent } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const Reaction = z
  .object({ userId: id, user: UserSummary, type: z.enum(REACTIONS), createdAt: timestamp })
  .meta({ id: 'Reaction' });

function presentReaction(
  context: ViewContext,
  { member, reaction, created_at }: ReactionRow,
): z.output<typeof Reaction> {
  return { userId: member.id, user: presentUser(context, member), type: reaction, createdAt: created_at };
}

function routesFor(kind: Item['kind']): Route[] {
  const noun = kind.toLowerCase();
  return [
    route(`POST /api/${kind}/{id}/reactions`, {
      summary: `React to a ${noun}`,
      description: 'A member has one reaction to an item: a new one replaces the old.',
      access: 'User',
      body: z.object({ type: choice(REACTIONS) }),
      reply: createdOrRepeated(z.object({ type: z.enum(REACTIONS), reactions: ReactionCounts })),
      async handle({ command, view, params: { id }, body: { type } }) {
        const isNew = await react(command, { kind, id }, type);
        const [counts] = await reactionCountsOf[kind](view, { id });
        return { isNew, data: { type, reactions: presentCounts(found(counts, kind)) } };
      },
    }),

    route(`DELETE /api/${kind}/{id}/reactions`, {
      summary: `Take back a reaction to a ${noun}`,
      access: 'User',
      reply: noContent,
      handle: ({ command, params }) => withdrawReaction(command, { kind, id: params.id }),
    }),

    route(`GET /api/${kind}/{id}/reactions`, {
      summary: `Who reacted to a ${noun}`,
      access: 'User',
      query: { type: choice(REACTIONS).optional() },
      reply: list(Reaction),
      async handle(call) {
        const { view, params, query, paging } = call;
        await requireItem(view, { kind, id: params.id });
        return presentEach(call, presentReaction, listReactions(view, params.id, query.type, paging));
      },
    }),
  ];
}

export const reactionRoutes: Route[] = [...routesFor('Post'), ...routesFor('Comment')];
