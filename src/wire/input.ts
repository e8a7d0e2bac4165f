import type { z } from 'zod';
import { type FieldMessages, Refusal } from '../domain/refusal.ts';
import { declaredFields, isObject } from './field-names.ts';

const MOST_FAULTS_TOLD = 20;

/** Leaves out the fields whose value is one of `blanks`, so that they count as absent. */
export function withoutBlanks(input: unknown, ...blanks: readonly unknown[]): unknown {
  if (!isObject(input)) return input;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => !blanks.includes(value)));
}

/** `whole` names the input itself, for a fault that lies in no one field. */
export function parseInput<Output>(schema: z.ZodType<Output>, input: unknown, whole: string): Output {
  const result = schema.safeParse(declaredFields(schema, input));
  if (result.success) return result.data;

  const details: FieldMessages = {};
  for (const { path, message } of result.error.issues.slice(0, MOST_FAULTS_TOLD)) {
    const field = path.filter((part) => typeof part === 'string').join('.') || whole;
    details[field] = [...new Set([...(details[field] ?? []), message])];
  }
  const summary = Object.entries(details).map(([field, messages]) => `${field}: ${messages.join(' ')}`);
  throw new Refusal('VALIDATION_ERROR', summary.join(' '), details);
}
