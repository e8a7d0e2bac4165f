import type { Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { Badge, sameOrigin, Written } from '../../shared/display.tsx';

type Content = Schemas['ModerationCase']['content'];

function Preview({ media }: { media: NonNullable<Content>['media'][number] }): VNode {
  const { type, status, url, thumbnailUrl } = media;
  if (!url) return <Badge>{`${type}: ${status}`}</Badge>;
  // biome-ignore lint/a11y/useMediaCaption: members' videos come with no captions.
  if (type === 'video') return <video src={sameOrigin(url)} controls preload="metadata" />;
  return (
    <a href={sameOrigin(url)} target="_blank" rel="noreferrer">
      <img src={sameOrigin(thumbnailUrl ?? url)} alt="The attachment in question" />
    </a>
  );
}

export function CaseContent({ content }: { content: Content }): VNode {
  if (!content) return <blockquote class="muted">It has been deleted.</blockquote>;
  const { text, media } = content;
  return (
    <blockquote class="stack">
      {text && <Written>{text}</Written>}
      {media.length > 0 && (
        <div class="row media">
          {media.map((each) => (
            <Preview key={each.id} media={each} />
          ))}
        </div>
      )}
      {!text && media.length === 0 && <p class="muted">It has no text or media of its own.</p>}
    </blockquote>
  );
}
