import type { ComponentChildren, VNode } from 'preact';
import { sameOrigin } from '../../shared/display.tsx';

/** Some lists call the picture `avatarUrl`. */
export interface Someone {
  readonly id: string;
  readonly fullName: string;
  readonly profilePicture?: string | null;
  readonly avatarUrl?: string | null;
}

export const hueOf = (id: string): number => Number.parseInt(id.slice(-4), 16) % 360;

export function Avatar({ of, size = '' }: { of: Someone; size?: '' | 'small' | 'large' }): VNode {
  const picture = of.profilePicture ?? of.avatarUrl;
  return (
    <span class={`avatar ${size}`} style={{ '--hue': hueOf(of.id) }} aria-hidden="true">
      {[...of.fullName][0]}
      {picture && <img src={sameOrigin(picture)} alt="" />}
    </span>
  );
}

export function Name({ of }: { of: Someone }): VNode {
  return (
    <a class="name" href={`/profile/${of.id}`}>
      <bdi>{of.fullName}</bdi>
    </a>
  );
}

interface PersonProps {
  readonly of: Someone;
  /** Stands under the name. */
  readonly note?: ComponentChildren;
  /** Buttons. */
  readonly children?: ComponentChildren;
}

export function Person({ of, note, children }: PersonProps): VNode {
  return (
    <div class="item">
      <Avatar of={of} />
      <div class="grow">
        <Name of={of} />
        {note && <div class="muted">{note}</div>}
      </div>
      {children}
    </div>
  );
}
