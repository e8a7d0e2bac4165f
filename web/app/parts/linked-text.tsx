import type { Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { Written } from '../../shared/display.tsx';

const LINKABLE = /(https?:\/\/[^\s<>]*[^\s<>.,;:!?'")]|[#@][\p{L}\p{M}\p{N}_\u200c\u200d]+)/iu;

interface LinkedTextProps {
  readonly text: string;
  /** The server says which words are hashtags and mentions. */
  readonly hashtags?: readonly string[];
  readonly mentions?: readonly Schemas['UserSummaryOutput'][];
}

/** What a member wrote, with its addresses, hashtags and mentions as links. */
export function LinkedText({ text, hashtags = [], mentions = [] }: LinkedTextProps): VNode {
  const targets = new Map<string, string>([
    ...hashtags.map((tag) => [`#${tag.toLowerCase()}`, `/hashtags/${encodeURIComponent(tag)}`] as const),
    ...mentions.map(({ id, username }) => [`@${username.toLowerCase()}`, `/profile/${id}`] as const),
  ]);

  function linked(part: string): VNode | string {
    const target = targets.get(part.toLowerCase());
    if (target) {
      return (
        <a href={target}>
          <bdi>{part}</bdi>
        </a>
      );
    }
    if (!/^https?:/i.test(part)) return part;
    return (
      <a href={part} target="_blank" rel="nofollow ugc noopener" dir="ltr">
        {part}
      </a>
    );
  }

  // Splitting by a pattern with a group leaves the matches at the odd places.
  return <Written>{text.split(LINKABLE).map((part, index) => (index % 2 ? linked(part) : part))}</Written>;
}
