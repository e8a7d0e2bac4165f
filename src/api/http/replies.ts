import type { ServerResponse } from 'node:http';
import { z } from 'zod';
import type { Settings } from '../../platform/settings.ts';
import type { Paging } from '../../projections/paging.ts';
import type { Problem } from '../../wire/problems.ts';

export interface Answer {
  readonly status: number;
  /** JSON, or nothing. */
  readonly body: string;
}

/** For an answer that is not the JSON envelope: it writes the response itself. */
export type Writer = (response: ServerResponse) => void | Promise<void>;

/** How a route answers: what a handler's result becomes, and how that is documented. */
export interface Reply<Result> {
  readonly statuses: readonly number[];
  readonly contentType?: string;
  readonly schema?: z.ZodType;
  /** Query parameters that come with this kind of reply. */
  readonly query?: Record<string, z.ZodType>;
  /** The answer, if it is the same whatever the result. */
  readonly fixedAnswer?: Answer;
  answer(result: Result, paging: Paging): Answer | Writer;
  /** In place of the envelope. */
  failure?(problem: Problem, settings: Settings): Writer;
}

export function envelopeOf(fields: Record<string, z.ZodType>): z.ZodType {
  return z.object({ success: z.literal(true), message: z.string().optional(), ...fields });
}

export function success(status: number, fields: object): Answer {
  return { status, body: JSON.stringify({ success: true, ...fields }) };
}

function withData<Data>(status: number, data: z.ZodType<Data>, message?: string): Reply<Data> {
  return {
    statuses: [status],
    schema: envelopeOf({ data }),
    answer: (result) => success(status, { data: result, message }),
  };
}

export const ok = <Data>(data: z.ZodType<Data>, message?: string): Reply<Data> =>
  withData(200, data, message);
export const created = <Data>(data: z.ZodType<Data>, message?: string): Reply<Data> =>
  withData(201, data, message);

/** 201 the first time; 200 for a repeat. */
export function createdOrRepeated<Data>(data: z.ZodType<Data>): Reply<{ isNew: boolean; data: Data }> {
  return {
    statuses: [201, 200],
    schema: envelopeOf({ data }),
    answer: (result) => success(result.isNew ? 201 : 200, { data: result.data }),
  };
}

function fixed(fixedAnswer: Answer, schema?: z.ZodType): Reply<void> {
  return { statuses: [fixedAnswer.status], schema, fixedAnswer, answer: () => fixedAnswer };
}

/** For a call that has nothing to tell but that it worked. */
export const done = (message: string): Reply<void> =>
  fixed(success(200, { data: {}, message }), envelopeOf({ data: z.object({}) }));

export const noContent: Reply<void> = fixed({ status: 204, body: '' });

/** JSON whose shape another protocol lays down, so without the envelope. */
export function bare<Data>(schema: z.ZodType<Data>): Reply<Data> {
  return { statuses: [200], schema, answer: (result) => ({ status: 200, body: JSON.stringify(result) }) };
}

export function written(contentType: string, statuses: readonly number[] = [200]): Reply<Writer> {
  return { statuses, contentType, answer: (writer) => writer };
}
