import { z } from 'zod';
import { invalid } from '../../domain/refusal.ts';
import type { ViewContext } from '../../wire/context.ts';
import { label, text } from '../../wire/fields.ts';

export const token: z.ZodType<string> = label(200);
export const inviteCode: z.ZodOptional<z.ZodType<string>> = label(200)
  .optional()
  .meta({ description: 'Needed where the site is by invitation.' });
export const idToken: z.ZodType<string> = label(16_000);
export const nonce: z.ZodOptional<z.ZodType<string>> = label(500)
  .optional()
  .meta({ description: 'If given, the ID token must hold it, or its SHA-256 in hex.' });

/** How a member shows again that it is them: by password, or by `idToken` if they have none. */
export const proof = {
  password: text(256).optional(),
  idToken: idToken
    .optional()
    .meta({ description: 'For a member with no password: unused, and at most five minutes old.' }),
  nonce,
};

/** Some clients send the digits as a number, which loses the zeros in front. */
export const code: z.ZodType<string> = z.preprocess(
  (value) => (typeof value === 'number' ? String(value).padStart(6, '0') : value),
  label(40),
);

export function requireOldEnough(
  { view, platform }: ViewContext,
  dateOfBirth: string | null | undefined,
): void {
  if (!dateOfBirth) return;
  const { MINIMUM_AGE } = platform.settings;
  const birthday = new Date(dateOfBirth);
  if (birthday > view.now) throw invalid('dateOfBirth', 'This is in the future.');
  birthday.setUTCFullYear(birthday.getUTCFullYear() + MINIMUM_AGE);
  if (birthday > view.now) throw invalid('dateOfBirth', `You must be at least ${MINIMUM_AGE} years old.`);
}
