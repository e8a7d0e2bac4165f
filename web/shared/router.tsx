import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { siteName } from './site.ts';
import { createStore, useStore } from './store.ts';

export type Query = Readonly<Record<string, string | undefined>>;

export interface Address {
  readonly path: string;
  readonly query: Query;
}

const here = (): Address => ({
  path: location.pathname.replace(/(.)\/+$/, '$1'),
  query: Object.fromEntries(new URLSearchParams(location.search)),
});

const address = createStore(here());

export const useAddress = (): Address => useStore(address);

/** Leaves out the parameters that are empty. */
export function href(path: string, query: Query = {}): string {
  const filled = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return filled.length > 0 ? `${path}?${new URLSearchParams(filled)}` : path;
}

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', to);
  if (!replace) scrollTo(0, 0);
  address.set(here());
}

/** From now on, a plain link to a path that `isOwn` is followed without loading the page again. */
export function startRouter(isOwn: (path: string) => boolean): void {
  addEventListener('popstate', () => address.set(here()));
  addEventListener('click', (event) => {
    const link = event.target instanceof Element ? event.target.closest('a') : null;
    const isModified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link || isModified || event.defaultPrevented || link.target || link.download || link.hash) return;
    if (link.origin !== location.origin || !isOwn(link.pathname)) return;
    event.preventDefault();
    navigate(link.href, { replace: link.href === location.href });
  });
}

/** The values in `path` for a pattern such as `/posts/:postId`. Nothing if it does not fit. */
export function matchPath(pattern: string, path: string): Record<string, string> | undefined {
  const match = new RegExp(`^${pattern.replace(/:(\w+)/g, '(?<$1>[^/]+)')}$`, 'i').exec(path);
  if (!match) return undefined;
  return Object.fromEntries(
    Object.entries(match.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]),
  );
}

interface ScreenProps {
  readonly title: string;
  /** Stands beside the heading. */
  readonly actions?: ComponentChildren;
  /** Stands before the heading. */
  readonly lead?: ComponentChildren;
  readonly children?: ComponentChildren;
}

/** Names the tab, and takes the focus to its heading or its `autofocus` field, as loading a page would. */
export function Screen({ title, actions, lead, children }: ScreenProps): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  const site = useStore(siteName);
  useEffect(() => {
    document.title = `${title} · ${site}`;
  }, [title, site]);
  useEffect(
    () =>
      (document.querySelector<HTMLElement>('main [autofocus]') ?? heading.current)?.focus({
        preventScroll: true,
      }),
    [title],
  );
  return (
    <>
      <div class="row heading">
        {lead}
        <h1 ref={heading} class="grow" tabIndex={-1} dir="auto">
          {title}
        </h1>
        {actions}
      </div>
      {children}
    </>
  );
}

interface TabsProps {
  /** The query parameter that they set. */
  readonly name?: string;
  /** Or else the path whose last segment they choose. */
  readonly under?: string;
  /** The label of each value. */
  readonly options: Readonly<Record<string, string>>;
  readonly current: string;
}

/** Where they do not fit, they scroll, and the current one is brought to the middle. */
function centre(tab: HTMLElement | null): void {
  const row = tab?.parentElement;
  if (tab && row) row.scrollLeft = tab.offsetLeft - (row.clientWidth - tab.clientWidth) / 2;
}

export function Tabs({ name, under, options, current }: TabsProps): VNode {
  const { path, query } = useAddress();
  return (
    <nav class="tabs" aria-label={name ?? 'Sections'}>
      {Object.entries(options).map(([value, label]) => (
        <a
          key={value}
          ref={value === current ? centre : undefined}
          href={name ? href(path, { ...query, [name]: value }) : `${under}/${value}`}
          aria-current={value === current}
        >
          {label}
        </a>
      ))}
    </nav>
  );
}

/** The option that a parameter names, or else the first. */
export function chosen<Value extends string>(options: Readonly<Record<Value, unknown>>, given = ''): Value {
  return (Object.hasOwn(options, given) ? given : Object.keys(options)[0]) as Value;
}
