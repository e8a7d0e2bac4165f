import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { sameOrigin } from '../../shared/display.tsx';
import { useLoad } from '../../shared/load.ts';
import { kith } from '../../shared/session.ts';
import { openDialog } from './dialog.tsx';

/** How often to ask after a file that is being processed. */
export const POLL_MS = 1500;

type Media = Schemas['MediaOutput'];

/** It asks again while the file is being processed, and once if its address has expired. */
export function Medium({ of: given, isSmall = false }: { of: Media; isSmall?: boolean }): VNode {
  const [hasFailed, setFailed] = useState(false);
  const mustAsk = (hasFailed || given.status === 'Processing') && kith.tokens() !== undefined;
  const { data: fresh } = useLoad(
    async () =>
      mustAsk ? dataOf(kith.GET('/api/media/{mediaId}', { params: { path: { mediaId: given.id } } })) : null,
    [mustAsk],
    (media) => (media?.status === 'Processing' ? POLL_MS : undefined),
  );
  const { type, status, url, thumbnailUrl, width, height, altText, fileName } = fresh ?? given;

  if (!url)
    return <p class="unready">{status === 'Failed' ? 'This file could not be used.' : 'Processing…'}</p>;
  const common = { src: sameOrigin(url), onError: () => setFailed(true) };
  const player = { ...common, controls: true, preload: 'none', 'aria-label': altText ?? undefined } as const;
  const thumbnail = thumbnailUrl ? sameOrigin(thumbnailUrl) : undefined;
  if (type === 'audio') return <audio {...player} />;
  if (type === 'video' && !isSmall) return <video {...player} poster={thumbnail} playsInline />;
  if (type === 'document') {
    return (
      <a href={common.src} download={fileName ?? 'document'} dir="auto">
        {fileName ?? 'Document'}
      </a>
    );
  }
  return (
    <img
      {...common}
      src={(isSmall && thumbnail) || common.src}
      alt={altText ?? 'A photo'}
      width={width ?? undefined}
      height={height ?? undefined}
      loading="lazy"
    />
  );
}

export function Gallery({ media }: { media: readonly Media[] }): VNode | null {
  if (media.length === 0) return null;
  return (
    <div class="gallery">
      {media.map((each, index) =>
        each.type === 'image' ? (
          <button key={each.id} type="button" onClick={() => openDialog('Photo', <Medium of={each} />)}>
            <Medium of={each} isSmall={media.length > 2 && index > 0} />
          </button>
        ) : (
          <Medium key={each.id} of={each} />
        ),
      )}
    </div>
  );
}
