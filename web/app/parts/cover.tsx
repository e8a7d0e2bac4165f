import type { IconNode } from 'lucide';
import type { VNode } from 'preact';
import { sameOrigin } from '../../shared/display.tsx';
import { Icon } from './icon.tsx';
import { POLL_MS } from './media.tsx';
import { hueOf } from './person.tsx';

/** The picture across the top of a card, or else colours that the id picks. */
export function Cover({ id, url }: { id: string; url: string | null | undefined }): VNode {
  return url ? (
    <img class="cover" src={sameOrigin(url)} alt="" />
  ) : (
    <div class="cover" style={{ '--hue': hueOf(id) }} />
  );
}

/** Those without text are left out. */
export function Facts({ of }: { of: readonly [icon: IconNode, text: string | null | undefined][] }): VNode {
  return (
    <div class="facts">
      {of.map(
        ([icon, text]) =>
          text && (
            <p key={text}>
              <Icon of={icon} /> <bdi>{text}</bdi>
            </p>
          ),
      )}
    </div>
  );
}

/** For `useLoad`: asks again while a cover is being processed. */
export const untilCoverIsReady = ({ cover }: { cover: { status: string } | null }): number | undefined =>
  cover?.status === 'Processing' ? POLL_MS : undefined;
