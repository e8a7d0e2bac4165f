// The SDK's own requests have no time limit, hide Retry-After and go to an address fixed at import,
// so its two calls are made here.
import { z } from 'zod';
import { errorCode } from '../errors.ts';
import { afterRefusal, type Undelivered } from './outcome.ts';

export interface ExpoApiOptions {
  readonly baseUrl?: string;
  /** Needed once the project has enhanced push security turned on. */
  readonly accessToken?: string;
  readonly timeoutMs?: number;
  readonly now?: () => number;
}

export type ExpoAnswer<Data> =
  | { readonly data: Data }
  | {
      readonly failure: Undelivered;
      /** The tokens of each project, when the request was refused for mixing them. */
      readonly projects?: string[][];
    };

const refusal = z.object({
  errors: z.tuple([z.object({ code: z.string(), details: z.unknown().optional() })], z.unknown()),
});
const mixedProjects = z.object({
  code: z.literal('PUSH_TOO_MANY_EXPERIENCE_IDS'),
  details: z.record(z.string(), z.array(z.string())).transform((projects) => Object.values(projects)),
});

function describeFailure(error: unknown): string {
  if (error instanceof Error && error.name === 'TimeoutError') return 'Expo did not answer in time';
  const code = errorCode(error instanceof Error ? error.cause : undefined);
  return `Expo could not be reached${code ? ` (${code})` : ''}`;
}

/** Never throws. */
export async function callExpo<Data>(
  { baseUrl = 'https://exp.host', accessToken, timeoutMs = 15_000, now = Date.now }: ExpoApiOptions,
  operation: 'send' | 'getReceipts',
  request: unknown,
  shape: z.ZodType<Data>,
): Promise<ExpoAnswer<Data>> {
  let response: Response;
  try {
    response = await fetch(`${baseUrl.replace(/\/$/, '')}/--/api/v2/push/${operation}`, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(accessToken && { authorization: `Bearer ${accessToken}` }),
      },
      body: JSON.stringify(request),
      signal: AbortSignal.timeout(timeoutMs),
    });
  } catch (error) {
    return { failure: { status: 'retry', reason: describeFailure(error) } };
  }

  const { ok, status, headers } = response;
  const body: unknown = await response.json().catch(() => undefined);
  const success = z.object({ data: shape }).safeParse(body);
  if (ok && success.success) return { data: success.data.data };

  const error = refusal.safeParse(body).data?.errors[0];
  if (ok && !error) return { failure: { status: 'retry', reason: "Expo's answer could not be read" } };
  const reason = `Expo answered ${status}${error ? ` ${error.code}` : ''}`;
  return {
    failure: afterRefusal({ status, retryAfter: headers.get('retry-after'), reason }, now()),
    projects: mixedProjects.safeParse(error).data?.details,
  };
}
