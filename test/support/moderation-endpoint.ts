import { createServer } from 'node:http';
import { serve } from './loopback.ts';

const HARMLESS = { harassment: 0.01, hate: 0.001, violence: 0.002 };

/** An OpenAI-compatible moderation endpoint. `judge(text)` gives the category scores that are not low. */
export async function startModerationEndpoint(judge = (_text) => ({})) {
  const requests = [];
  const server = await serve(createServer(), ({ method, url, headers }, body) => {
    if (method !== 'POST' || url !== '/v1/moderations') return { status: 404 };
    const { input, model } = JSON.parse(body);
    requests.push({ input, model, headers });
    const scores = { ...HARMLESS, ...judge(input) };
    const categories = Object.fromEntries(
      Object.entries(scores).map(([name, score]) => [name, score >= 0.5]),
    );
    const flagged = Object.values(categories).includes(true);
    return { json: { id: 'modr-1', model, results: [{ flagged, categories, category_scores: scores }] } };
  });
  return { ...server, requests, baseUrl: `http://127.0.0.1:${server.port}/v1` };
}
