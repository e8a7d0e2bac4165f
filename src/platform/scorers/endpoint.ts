import { APIConnectionTimeoutError, APIError } from 'openai';
import { z } from 'zod';
import { openAiClient } from '../assistant/openai-client.ts';
import { OperatorError, Unavailable } from '../errors.ts';

export interface EndpointOptions {
  /** What comes before `/moderations`, such as `https://moderation.example/v1`. */
  readonly baseUrl: string;
  readonly apiKey?: string;
  /** Left to the endpoint if absent. */
  readonly model?: string;
  readonly timeoutMs?: number;
}

export interface EndpointScore {
  /** The highest score of any category, from 0 to 1. */
  readonly score: number;
  /** Whether the endpoint itself objects, by its own thresholds. */
  readonly flagged: boolean;
  /** The categories that it objects to, the highest score first. */
  readonly reasons: string[];
}

/** Throws `Unavailable` on any failure: text that was not scored must not pass for clean. */
export type EndpointScorer = (text: string) => Promise<EndpointScore>;

const DEFAULT_TIMEOUT_MS = 10_000;

const verdict = z.object({
  flagged: z.boolean(),
  categories: z.record(z.string(), z.boolean().nullable()),
  category_scores: z
    .record(z.string(), z.number().min(0).max(1).nullable())
    .refine((scores) => Object.values(scores).some((score) => score !== null)),
});
const answer = z.object({ results: z.tuple([verdict]) });

/** An endpoint's own error text may quote the member's words or the key, so none of it is kept. */
function describeFailure(error: unknown, timedOut: boolean): string {
  if (timedOut || error instanceof APIConnectionTimeoutError) return 'did not answer in time';
  if (!(error instanceof APIError)) return 'gave an answer that is not a moderation result';
  return error.status ? `answered ${error.status}` : 'could not be reached';
}

export function createEndpointScorer(options: EndpointOptions): EndpointScorer {
  const { baseUrl, apiKey, model, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  // Given no address, the client would send members' text to its maker's.
  if (!/^https?:\/\/./i.test(baseUrl)) {
    throw new OperatorError('The moderation endpoint needs an http:// or https:// address');
  }
  const client = openAiClient(baseUrl, apiKey);

  return async (text) => {
    // The client's own timeout ends with the headers; a signal covers the body too.
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      const [result] = answer.parse(
        await client.moderations.create({ input: text, model }, { signal }),
      ).results;
      const scoreOf = (category: string): number => result.category_scores[category] ?? 0;
      const objections = Object.keys(result.categories).filter((category) => result.categories[category]);
      return {
        score: Math.max(...Object.keys(result.category_scores).map(scoreOf)),
        flagged: result.flagged,
        reasons: objections.sort((a, b) => scoreOf(b) - scoreOf(a)),
      };
    } catch (error) {
      throw new Unavailable(`The moderation endpoint ${describeFailure(error, signal.aborted)}`);
    }
  };
}
