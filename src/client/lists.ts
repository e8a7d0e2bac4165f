import type { Client, FetchOptions, FetchResponse, MaybeOptionalInit } from 'openapi-fetch';
import { bodyOf, type Outcome } from './errors.ts';
import type { components, paths } from './openapi.ts';

type Deletion = components['schemas']['Deletion'];
type GetPath = { [Path in keyof paths]: paths[Path] extends { get: object } ? Path : never }[keyof paths];
type Operation<Path extends GetPath> = paths[Path]['get'];
type Query<Path extends GetPath> = NonNullable<Operation<Path>['parameters']['query']>;
type Taking<Parameter> = {
  [Path in GetPath]: [Query<Path>] extends [never]
    ? never
    : [Parameter & keyof Query<Path>] extends [never]
      ? never
      : Path;
}[GetPath];
type Answer<Path extends GetPath, Init = object> = FetchResponse<
  Operation<Path>,
  Init,
  `${string}/${string}`
>;
type Arguments<Init> = undefined extends Init ? [init?: Init] : [init: Init];
type Options<Path extends GetPath> = Arguments<MaybeOptionalInit<paths[Path], 'get'>>;

/** A route that answers in pages. */
export type ListPath = Taking<'page' | 'cursor' | 'after'>;
/** A list that can be caught up on. */
export type ChangesPath = Taking<'changedSince'>;

type ItemIn<Data> = Data extends (infer Item)[]
  ? Item
  : { [Key in keyof Data]: Data[Key] extends (infer Item)[] ? Item : never }[keyof Data];
/** An item as it is now, or the news that it is gone. */
export type ChangeOf<Path extends GetPath> =
  NonNullable<Answer<Path>['data']> extends { data: infer Data } ? NonNullable<ItemIn<Data>> : never;
export type ItemOf<Path extends GetPath> = Exclude<ChangeOf<Path>, Deletion>;

type WithoutDeletions<Value> = Value extends (infer Item)[]
  ? Exclude<Item, Deletion>[]
  : { [Key in keyof Value]: Key extends 'data' | 'items' ? WithoutDeletions<Value[Key]> : Value[Key] };
type AsksForChanges<Init> = Init extends { params?: { query?: infer Given } }
  ? 'changedSince' extends keyof Given
    ? true
    : false
  : false;

type AnswerTo<Path extends GetPath, Init> = Path extends ChangesPath
  ? true extends AsksForChanges<Init>
    ? Answer<Path, Init>
    : WithoutDeletions<Answer<Path, Init>>
  : Answer<Path, Init>;

/** As openapi-fetch's `GET`, but knowing that a list holds deletions only if it was asked for changes. */
export type Get = <Path extends GetPath, Init extends MaybeOptionalInit<paths[Path], 'get'> = never>(
  path: Path,
  ...init: undefined extends MaybeOptionalInit<paths[Path], 'get'> ? [init?: Init] : [init: Init]
) => Promise<AnswerTo<Path, [Init] extends [never] ? object : Init>>;

/** The query parameters that say where in a list a page starts. */
export interface Place {
  readonly page?: number;
  readonly cursor?: string;
  readonly after?: string;
}

export interface Page<Item> {
  readonly items: Item[];
  /** Absent from a list that does not count. */
  readonly total: number | undefined;
  /** Absent from the last page. */
  readonly next: Place | undefined;
}

export interface Changes {
  /** Where it has got to. Give it as `changedSince` to go on in a later run. */
  readonly since: string | undefined;
  /** Passes on all that has changed. Without a `since`, it only notes where the list stands. */
  catchUp(): Promise<void>;
}

export interface Lists {
  /** One page, in the same form for every list. `place` is the `next` of the page before. */
  page<Path extends ListPath>(
    path: Path,
    init: FetchOptions<Operation<Path>>,
    place?: Place,
  ): Promise<Page<ItemOf<Path>>>;
  /** Fetches each page only when it is asked for. */
  pages<Path extends ListPath>(path: Path, ...init: Options<Path>): AsyncGenerator<Page<ItemOf<Path>>>;
  items<Path extends ListPath>(path: Path, ...init: Options<Path>): AsyncGenerator<ItemOf<Path>>;
  changes<Path extends ChangesPath>(
    path: Path,
    onChange: (change: ChangeOf<Path>) => void,
    ...init: Options<Path>
  ): Changes;
}

interface Init {
  readonly params?: { readonly query?: { readonly changedSince?: string | null } };
}

/** What any kind of list may say of itself, beside its items or around them. */
interface Pagination {
  readonly page?: number;
  readonly total?: number;
  readonly totalCount?: number;
  readonly hasNext?: boolean;
  readonly nextCursor?: string | null;
  readonly nextAfter?: string;
  readonly changedSince?: string;
}

type UntypedGet = (path: string, init: object) => Promise<Outcome<{ data: object; pagination?: Pagination }>>;

function nextPlace({ page = 1, hasNext, nextCursor, nextAfter }: Pagination): Place | undefined {
  if (nextCursor) return { cursor: nextCursor };
  if (!hasNext) return undefined;
  return nextAfter ? { after: nextAfter } : { page: page + 1 };
}

export function listsOf(client: Client<paths>): Lists {
  async function read(path: string, init: Init, more?: object): Promise<[unknown[], Pagination]> {
    // A place that was given to start from would be applied again to each later page.
    const start = more && { page: undefined, offset: undefined, skip: undefined };
    const params = { ...init.params, query: { ...init.params?.query, ...start, ...more } };
    const { data, pagination } = await bodyOf((client.GET as UntypedGet)(path, { ...init, params }));
    return [Array.isArray(data) ? data : (Object.values(data).find(Array.isArray) ?? []), pagination ?? data];
  }

  async function page(path: string, init: Init, place?: Place): Promise<Page<unknown>> {
    const [items, pagination] = await read(path, init, place);
    return { items, total: pagination.total ?? pagination.totalCount, next: nextPlace(pagination) };
  }

  async function* pages(path: string, init: Init = {}): AsyncGenerator<Page<unknown>> {
    let place: Place | undefined;
    do {
      const current = await page(path, init, place);
      yield current;
      place = current.next;
    } while (place);
  }

  async function* items(path: string, init?: Init): AsyncGenerator<unknown> {
    for await (const each of pages(path, init)) yield* each.items;
  }

  function changes(path: string, onChange: (change: unknown) => void, init: Init = {}): Changes {
    let since = init.params?.query?.changedSince ?? undefined;
    let turn = Promise.resolve();

    async function fetchChanges(): Promise<void> {
      const isFirst = since === undefined;
      const [changed, { changedSince, hasNext }] = await read(path, init, { changedSince: since });
      if (!isFirst) for (const change of changed) onChange(change);
      since = changedSince;
      if (hasNext && !isFirst) await fetchChanges();
    }

    return {
      get since() {
        return since;
      },
      catchUp() {
        turn = turn.then(fetchChanges, fetchChanges);
        return turn;
      },
    };
  }

  return { page, pages, items, changes } as Lists;
}
