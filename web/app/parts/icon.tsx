import type { IconNode } from 'lucide';
import { h, type VNode } from 'preact';

/** It is decoration: the control that holds it needs words or a label. */
export function Icon({ of }: { of: IconNode }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      {of.map(([tag, attributes]) => h(tag, attributes as object))}
    </svg>
  );
}
