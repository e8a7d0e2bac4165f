export type RefusalCode = 'VALIDATION_ERROR' | 'UNAUTHORIZED' | 'FORBIDDEN' | 'NOT_FOUND' | 'CONFLICT';
export type FieldMessages = Record<string, string[]>;

/** A request that the rules do not allow, worded for the member who made it. */
export class Refusal extends Error {
  readonly code: RefusalCode;
  readonly details: FieldMessages | undefined;

  constructor(code: RefusalCode, message: string, details?: FieldMessages) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

/** A suspended member's sign-in is refused, and they can appeal with the token. */
export class Suspended extends Refusal {
  readonly appealToken: string;

  constructor(message: string, appealToken: string) {
    super('FORBIDDEN', message);
    this.appealToken = appealToken;
  }
}

export const invalid = (field: string, message: string): Refusal =>
  new Refusal('VALIDATION_ERROR', `${field}: ${message}`, { [field]: [message] });
export const unauthorized = (message: string): Refusal => new Refusal('UNAUTHORIZED', message);
export const forbidden = (message: string): Refusal => new Refusal('FORBIDDEN', message);
export const conflict = (message: string): Refusal => new Refusal('CONFLICT', message);

/** Takes no reason: what is hidden must look exactly like what never existed. */
export const notFound = (thing: string): Refusal => new Refusal('NOT_FOUND', `${thing} not found.`);

export function found<Value>(value: Value | null | undefined, thing: string): Value {
  if (value === null || value === undefined) throw notFound(thing);
  return value;
}
