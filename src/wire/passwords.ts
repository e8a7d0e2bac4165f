import { createRequire } from 'node:module';
import { countGraphemes } from 'unicode-segmenter/grapheme';
import type { z } from 'zod';
import { caseless } from '../domain/spelling.ts';
import { text } from './fields.ts';

/** Loaded when first needed, since unpacking it takes a tenth of a second. */
const commonPasswords = (): string[] =>
  createRequire(import.meta.url)('@zxcvbn-ts/language-common').dictionary['passwords-common'];

/** The library's list leaves out runs and repeats, which its own program finds by rule. */
const RUNS = '01234567890 09876543210 abcdefghijklmnopqrstuvwxyz';
const SHORT_REPEAT = /^(?=.{0,16}$)(.{1,4})\1+$/su;

const isCommon = (password: string): boolean =>
  commonPasswords().includes(password) || RUNS.includes(password) || SHORT_REPEAT.test(password);

export const newPassword: z.ZodType<string> = text(256)
  .refine((value) => countGraphemes(value) >= 8, {
    error: 'A password needs at least 8 characters.',
    abort: true,
  })
  .refine(
    (value) => !isCommon(caseless(value)),
    'This password is among the commonest, and so is easy to guess.',
  )
  .meta({ minLength: 8, format: 'password' });
