import { z } from 'zod';
import type { Writing } from './moderation/targets.ts';
import { requireUnique } from './unique.ts';

export const id = z.guid();
export const instant = z.iso.datetime();
/** Text that Kith itself chooses, such as a code or a media type, and that may therefore stand among the facts. */
export const notPersonal = z.string().meta({ format: 'not-personal' });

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
  /** Stored as they are, for ever: ids, kinds, numbers, and text that is `notPersonal`. */
  readonly facts: Facts;
  /** Stored encrypted. Whoever reads the event must expect them to be gone. */
  readonly personal?: { readonly fields: Personal; key(facts: Values<Facts>): KeyName };
  /** What in it a member has written for others, which the word lists apply to. */
  forOthers?(data: NoInfer<Values<Facts> & Partial<Values<Personal>>>): Writing | undefined;
  /** The items that it deletes. Their keys and files are then destroyed, and with them all that was sealed. */
  erases?(facts: NoInfer<Values<Facts>>, origin: { readonly actorId?: string }): (string | undefined)[];
  /** The first turns the data of version 1 into version 2, and so on. */
  readonly upcasts?: readonly ((data: Fields) => Fields)[];
}

export interface EventSchema<Data = unknown> {
  readonly summary: string;
  readonly version: number;
  readonly facts: z.ZodObject;
  readonly personal?: { readonly fields: z.ZodObject; key(facts: Fields): KeyName };
  forOthers?(data: Fields): Writing | undefined;
  erases?(facts: Fields, origin: { readonly actorId?: string }): (string | undefined)[];
  readonly upcasts: readonly ((data: Fields) => Fields)[];
  /** Carries the type only. */
  readonly data?: Data;
}

function holdsFreeText(schema: unknown): boolean {
  if (typeof schema !== 'object' || schema === null) return false;
  const { propertyNames: _, ...node } = schema as Fields;
  if (node.type === 'string') return !(node.format || node.pattern || node.enum || node.const);
  return Object.values(node).some(holdsFreeText);
}

/** Facts are kept for ever, so text among them could never be erased. */
function requireNoFreeText(facts: z.ZodObject): void {
  const { properties = {} } = z.toJSONSchema(facts);
  const name = Object.keys(properties).find((each) => holdsFreeText(properties[each]));
  if (name)
    throw new Error(`The fact ${name} is free text. Move it to "personal", or declare it notPersonal.`);
}

export function event<Facts extends z.ZodRawShape, Personal extends z.ZodRawShape = Record<never, never>>({
  summary,
  facts,
  personal,
  forOthers,
  erases,
  upcasts = [],
}: Definition<Facts, Personal>): EventSchema<
  Values<Facts> & { [Name in keyof Personal]?: z.output<Personal[Name]> }
> {
  requireNoFreeText(z.object(facts));
  return {
    summary,
    version: upcasts.length + 1,
    facts: z.object(facts),
    personal: personal && { fields: z.object(personal.fields).partial(), key: personal.key },
    forOthers,
    erases,
    upcasts,
  };
}

type Schemas = Readonly<Record<string, EventSchema>>;
type Merged<Groups> = Groups extends readonly [infer First, ...infer Rest] ? First & Merged<Rest> : unknown;

/** Joins groups of events. Two with one name stop the start. */
export function catalogue<const Groups extends readonly Schemas[]>(
  groups: Groups,
): { [Type in keyof Merged<Groups>]: Merged<Groups>[Type] } {
  requireUnique(
    'event',
    groups.flatMap((group) => Object.keys(group)),
  );
  return Object.assign({}, ...groups);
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
