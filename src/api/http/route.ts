import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { z } from 'zod';
import type { Device } from '../../commands/accounts/sessions.ts';
import type { Command } from '../../commands/engine/command.ts';
import type { Role } from '../../domain/accounts/roles.ts';
import type { Caller } from '../../operations/accounts/authentication.ts';
import type { Bucket } from '../../platform/cluster/rate-limits.ts';
import type { UploadedFile } from '../../platform/media/uploads.ts';
import type { Settings } from '../../platform/settings.ts';
import type { Paging } from '../../projections/paging.ts';
import type { ViewContext } from '../../wire/context.ts';
import type { Reply } from './replies.ts';

/** `public` ignores any token; `optional` checks one if it is sent; a role requires one. */
export type Access = 'public' | 'optional' | Role;

type Fields = Record<string, z.ZodType>;
type Parsed<Shape extends Fields> = z.output<z.ZodObject<Shape>>;

export interface Call<Params, Query, Body, Level extends Access> extends ViewContext {
  readonly params: Params;
  readonly query: Query;
  readonly body: Body;
  readonly files: readonly UploadedFile[];
  readonly paging: Paging;
  readonly caller: Level extends Role ? Caller : Caller | undefined;
  readonly command: Command<Level extends Role ? string : string | undefined>;
  readonly device: Device;
  readonly headers: IncomingHttpHeaders;
}

interface Declaration<Params extends Fields, Query extends Fields, Body, Level extends Access, Result> {
  readonly summary: string;
  readonly description?: string;
  readonly deprecated?: boolean;
  readonly access: Level;
  /** Other ways to ask for the same thing, as "METHOD /path". */
  readonly aliases?: readonly string[];
  /** A bucket of its own, in place of the caller's general allowance. */
  readonly rateLimit?: (settings: Settings) => Bucket;
  /** A web app is served during maintenance, so that it can say so, and admins can sign in. */
  readonly isWebApp?: boolean;
  /** Finds the access token, if it may be elsewhere than in the header. */
  readonly readToken?: (request: IncomingMessage) => string | undefined;
  /** Schemas for the path's parameters. One that is not named here is a GUID. */
  readonly params?: Params;
  readonly query?: Query;
  /** As JSON or as a form. */
  readonly body?: z.ZodType<Body> | ((settings: Settings) => z.ZodType<Body>);
  /** The form field that takes files. */
  readonly files?: {
    readonly field: string;
    most(settings: Settings): number;
    readonly takesAnyKind?: boolean;
    readonly isRequired?: boolean;
  };
  readonly reply: Reply<Result>;
}

type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';
type NamesIn<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | NamesIn<Rest> : never;

export interface Route extends Declaration<Fields, Fields, unknown, Access, unknown> {
  readonly method: Method;
  readonly path: string;
  handle(call: Call<unknown, unknown, unknown, Access>): unknown;
}

/** The one declaration from which a route's validation, access rule, envelope and documentation all come. */
export function route<
  Address extends `${Method} /${string}`,
  Level extends Access,
  Result,
  Params extends Fields = Record<never, never>,
  Query extends Fields = Record<never, never>,
  Body = undefined,
>(
  address: Address,
  declaration: Declaration<Params, Query, Body, Level, Result> & {
    handle(
      call: Call<
        Record<Exclude<NamesIn<Address>, keyof Params>, string> & Parsed<Params>,
        Parsed<Query>,
        Body,
        Level
      >,
    ): NoInfer<Result> | Promise<NoInfer<Result>>;
  },
): Route {
  return { ...declaration, ...readAddress(address) } as unknown as Route;
}

function readAddress(address: string): Pick<Route, 'method' | 'path'> {
  const [method, path] = address.split(' ') as [Method, string];
  return { method, path };
}

export function withAliases(declared: Route): Route[] {
  return [declared, ...(declared.aliases ?? []).map((alias) => ({ ...declared, ...readAddress(alias) }))];
}

export function takesIdempotencyKey({ method, access }: Route): boolean {
  return method !== 'GET' && access !== 'public';
}
