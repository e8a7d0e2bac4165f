import { z } from 'zod';
import { FEWEST_OPTIONS, MOST_OPTIONS, type NewPoll } from '../domain/polls/poll.ts';
import { flag, heading, instant, jsonInForms, timestamp } from './fields.ts';

const COUNT = `A poll has ${FEWEST_OPTIONS} to ${MOST_OPTIONS} options.`;

export const newPoll: z.ZodType<NewPoll> = jsonInForms(
  z.object({
    options: z.array(heading(200), COUNT).min(FEWEST_OPTIONS, COUNT).max(MOST_OPTIONS, COUNT),
    isMultiple: flag.default(false),
    closesAt: instant.optional(),
  }),
);

export const Poll = z
  .object({
    options: z.array(z.object({ text: z.string(), votes: z.int() })),
    isMultiple: z.boolean(),
    closesAt: timestamp.nullable(),
    isClosed: z.boolean(),
    votersCount: z.int(),
    myVotes: z.array(z.int()).meta({ description: "The caller's choices. Nobody else's are ever shown." }),
  })
  .meta({ id: 'Poll' });
