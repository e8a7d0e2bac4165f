import { z } from 'zod';
import type { Writing } from './targets.ts';

export const id = z.guid();
export const instant = z.iso.datetime();

/** Names a key in the vault. Destroying the key erases every field that was sealed with it. */
export interface KeyName {
  readonly id: string;
  readonly ownerId: string;
}

export const memberKey = (memberId: string): KeyName => ({ id: memberId, ownerId: memberId });
export const itemKey = (itemId: string, ownerId: string): KeyName => ({ id: itemId, ownerId });

type Fields = Record<string, unknown>;
type Values<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

interface Definition<Facts extends z.ZodRawShape, Personal extends z.ZodRawShape> {
  readonly summary: string;
  /** Stored as they are, for ever: ids, kinds and numbers only. */
  readonly facts: Facts;
  /** Stored encrypted. Whoever reads the event must expect them to be gone. */
  readonly personal?: { readonly fields: Personal; key(facts: Values<Facts>): KeyName };
  /** What in it a member has written for others, which the word lists apply to. */
  forOthers?(data: NoInfer<Values<Facts> & Partial<Values<Personal>>>): Writing | undefined;
  /** The first turns the data of version 1 into version 2, and so on. */
  readonly upcasts?: readonly ((data: Fields) => Fields)[];
}

export interface EventSchema<Data = unknown> {
  readonly summary: string;
  readonly version: number;
  readonly facts: z.ZodObject;
  readonly personal?: { readonly fields: z.ZodObject; key(facts: Fields): KeyName };
  forOthers?(data: Fields): Writing | undefined;
  readonly upcasts: readonly ((data: Fields) => Fields)[];
  /** Carries the type only. */
  readonly data?: Data;
}

export function event<Facts extends z.ZodRawShape, Personal extends z.ZodRawShape = Record<never, never>>({
  summary,
  facts,
  personal,
  forOthers,
  upcasts = [],
}: Definition<Facts, Personal>): EventSchema<
  Values<Facts> & { [Name in keyof Personal]?: z.output<Personal[Name]> }
> {
  return {
    summary,
    version: upcasts.length + 1,
    facts: z.object(facts),
    personal: personal && { fields: z.object(personal.fields).partial(), key: personal.key },
    forOthers,
    upcasts,
  };
}

/** The union of the events that a group of schemas describes. */
export type EventOf<Schemas extends Record<string, EventSchema>> = {
  [Type in keyof Schemas]: { readonly type: Type; readonly data: NonNullable<Schemas[Type]['data']> };
}[keyof Schemas];

/** One stream, and how its events add up to the state that decisions need. */
export interface Aggregate<State, Event> {
  readonly name: string;
  readonly initial: State;
  evolve(state: State, event: Event): State;
  /** The last event holds the whole state, so no other needs to be read. */
  readonly lastEventSuffices?: boolean;
}

export function fold<State, Event>(
  { evolve }: Aggregate<State, Event>,
  state: State,
  events: readonly unknown[],
): State {
  return (events as Event[]).reduce((before, event) => evolve(before, event), state);
}
