import { z } from 'zod';

export interface Provider {
  readonly name: string;
  readonly issuer: string;
  readonly clientIds: string[];
}

const PRESETS = new Map([
  ['google', 'https://accounts.google.com'],
  ['apple', 'https://appleid.apple.com'],
  ['microsoft', 'https://login.microsoftonline.com/common/v2.0'],
]);

function readProvider(entry: string): Provider {
  const [given = '', ...rest] = entry
    .trim()
    .split(/[\s,]+/)
    .filter(Boolean);
  const name = given.toLowerCase();
  const issuer = /^https?:\/\//.test(rest[0] ?? '') ? rest.shift() : PRESETS.get(name);
  return { name, issuer: issuer ?? '', clientIds: rest };
}

/** "name issuer client-id", with further client ids if there are several apps. A preset needs no issuer. */
export const oidcProvider: z.ZodType<Provider, string> = z
  .string()
  .transform(readProvider)
  .refine(
    ({ issuer, clientIds }) => issuer && clientIds.length > 0,
    `must be "name issuer client-id", or one of ${[...PRESETS.keys()].join(', ')} and a client id, with ";" between providers`,
  );
