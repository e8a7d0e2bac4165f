import OpenAI from 'openai';

/** A client for an OpenAI-compatible endpoint, which sends nothing but what it is given here. Callers do the retrying. */
export function openAiClient(baseURL: string, apiKey: string | undefined): OpenAI {
  const headers = {
    'content-type': 'application/json',
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
  };
  return new OpenAI({
    baseURL,
    apiKey: 'unused',
    logLevel: 'off',
    maxRetries: 0,
    // The client's own headers draw on OPENAI_* variables that were meant for other programs.
    fetch: (url, request) => fetch(url, { ...request, headers, redirect: 'error' }),
  });
}
