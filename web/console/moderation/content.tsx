import type { Schemas } from 'kith/client';
import type { ComponentChildren, VNode } from 'preact';
import { Badge, sameOrigin, Time, Written } from '../../shared/display.tsx';
import { href } from '../../shared/router.tsx';
import { MemberLink } from '../parts.tsx';

type Case = Schemas['ModerationCase'];
type Shown = Pick<NonNullable<Case['content']>, 'text' | 'media'>;

function Preview({ media }: { media: Schemas['Media'] }): VNode {
  const { type, status, url, thumbnailUrl } = media;
  if (!url) return <Badge>{`${type}: ${status}`}</Badge>;
  // biome-ignore lint/a11y/useMediaCaption: members' videos come with no captions.
  if (type === 'video') return <video src={sameOrigin(url)} controls preload="metadata" />;
  // biome-ignore lint/a11y/useMediaCaption: nor do their voice messages.
  if (type === 'audio') return <audio src={sameOrigin(url)} controls preload="metadata" />;
  if (type === 'document') return <a href={sameOrigin(url)}>{media.fileName}</a>;
  return (
    <a href={sameOrigin(url)} target="_blank" rel="noreferrer">
      <img src={sameOrigin(thumbnailUrl ?? url)} alt="The attachment in question" />
    </a>
  );
}

function Quote({ of: { text, media }, children }: { of: Shown; children?: ComponentChildren }): VNode {
  return (
    <blockquote class="stack">
      {children && <small class="muted">{children}</small>}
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

function Wave({ id, wave }: { id: string; wave: NonNullable<Case['wave']> }): VNode {
  return (
    <blockquote class="stack">
      <p>
        <a href={href('/admin/sign-ups', { waveId: id })}>{wave.size} new accounts</a> are held, and{' '}
        {wave.suspended} of them suspended.
      </p>
      <p class="row">
        {wave.members.map((member) => (
          <MemberLink key={member.id} member={member} />
        ))}
      </p>
    </blockquote>
  );
}

const isSame = (one: Shown, other: Shown): boolean =>
  one.text === other.text && one.media.length === other.media.length;

/** What it follows, the item as it was reported, and the item now if that differs. */
export function CaseContent({ item }: { item: Case }): VNode {
  const { id, wave, context, content, evidence, laterEvidence } = item;
  if (wave) return <Wave id={id} wave={wave} />;
  const reported = evidence ? [evidence, ...laterEvidence] : [];
  const latest = reported.at(-1);
  return (
    <>
      {context.length > 0 && (
        <div class="stack context">
          {context.map((near) => (
            <Quote key={near.targetId} of={near}>
              {near.targetType} by <MemberLink member={near.author} />
            </Quote>
          ))}
        </div>
      )}
      {reported.map((version) => (
        <Quote key={version.keptAt} of={version}>
          As reported, <Time at={version.keptAt} />
        </Quote>
      ))}
      {content && !(latest && isSame(latest, content)) && <Quote of={content}>As it is now</Quote>}
      {!content && <p class="muted">It has been deleted.</p>}
    </>
  );
}
