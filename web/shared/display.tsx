import type { ComponentChildren, VNode } from 'preact';

export type Tone = 'good' | 'warn' | 'bad';

export const formatNumber = (value: number): string => value.toLocaleString();

export function Badge({ tone, children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone ?? ''}`}>{children}</span>;
}

export function Time({ at }: { at: string }): VNode {
  return (
    <time dateTime={at}>{new Date(at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}</time>
  );
}

/** What a person wrote, with its line breaks and in its own direction. */
export function Written({ children }: { children: ComponentChildren }): VNode {
  return (
    <p class="written" dir="auto">
      {children}
    </p>
  );
}

/** A media address on this page's own origin, the only one that the content policy allows. */
export function sameOrigin(address: string): string {
  const { pathname, search } = new URL(address, location.href);
  return pathname + search;
}
