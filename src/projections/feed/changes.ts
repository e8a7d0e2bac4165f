import { LRUCache } from 'lru-cache';
import { type Handlers, handle } from '../../domain/events.ts';
import type { Pair } from '../../domain/friendships/relationship.ts';
import type { Position } from '../../eventstore/store.ts';
import { Watermark } from '../../platform/concurrency/watermark.ts';
import type { CoreProgress } from '../engine/core-progress.ts';

/**
 * `grew`: a member's posts gained one, or a response. `reshaped`: any other change to their posts or to who may
 * see them. `ties`: a change to whose posts the member gets.
 */
type Kind = 'grew' | 'reshaped' | 'ties';
type Change = readonly [Kind, memberId: string];

/** Whose doings a feed depends on, and the point in the log up to which it has taken them in. */
export interface Basis {
  readonly mark: string;
  readonly sources: readonly string[];
  /** The authors of what the sources have shared. */
  readonly quoted: readonly string[];
}

const MEMBERS_REMEMBERED = 50_000;
/** For this node to hear what the core has applied. After that it is quicker to gather a feed afresh. */
const TIMEOUT_MS = 50;

const grew = ({ data }: { data: { authorId: string } }): Change[] => [['grew', data.authorId]];
const commented = ({ data }: { data: { postAuthorId: string } }): Change[] => [['grew', data.postAuthorId]];
const revised = ({ data }: { data: { authorId: string } }): Change[] => [['reshaped', data.authorId]];
const judged = ({ data }: { data: { ownerId: string } }): Change[] => [['reshaped', data.ownerId]];
const retied = ({ data }: { data: Pair }): Change[] => [
  ['ties', data.memberId],
  ['ties', data.otherId],
];

const changesBy: Handlers<undefined, Change[]> = {
  PostCreated: (event) => (event.data.sharedPostId ? revised(event) : grew(event)),
  ReactionAdded: grew,
  ReactionRemoved: grew,
  StoryViewed: grew,
  StoryReacted: grew,
  StoryReplied: grew,
  CommentAdded: commented,
  CommentDeleted: commented,
  PostEdited: revised,
  PostDeleted: revised,
  ItemScreened: judged,
  ModeratorActed: judged,
  MemberDataPurged: ({ data }) => [['reshaped', data.memberId]],
  FriendRequestAccepted: retied,
  FriendshipEnded: retied,
  MemberFollowed: retied,
  MemberUnfollowed: retied,
  MemberBlocked: retied,
  MemberUnblocked: retied,
};

/** Follows the log and remembers who changed when, so that a feed can be brought up to date, not gathered again. */
export class FeedChanges {
  readonly #core: CoreProgress;
  readonly #lastChange = { grew: this.#memory(), reshaped: this.#memory(), ties: this.#memory() };
  readonly #heard = new Watermark();
  /** Every change after this position is remembered. */
  #wholeAfter: Position | undefined;

  constructor(core: CoreProgress) {
    this.#core = core;
  }

  async follow(signal: AbortSignal): Promise<void> {
    this.#wholeAfter = this.#core.position;
    this.#heard.raise(this.#wholeAfter);
    for await (const events of this.#core.follow(this.#wholeAfter, signal)) {
      for (const event of events) {
        for (const [kind, memberId] of handle([changesBy], event, undefined).flat()) {
          this.#lastChange[kind].set(memberId, event.position);
        }
        this.#heard.raise(event.position);
      }
    }
  }

  /** Asks the database, so that the mark is past every write that any node has answered. */
  async mark(): Promise<string> {
    return String(await this.#core.storedPosition());
  }

  /** The sources that have grown between a feed's mark and `now`, or nothing if more than that may have happened. */
  async grownUpTo(now: string, viewerId: string, basis: Basis): Promise<string[] | undefined> {
    const mark = BigInt(basis.mark);
    if (!(await this.#heard.reaches(BigInt(now), TIMEOUT_MS))) return undefined;
    if (this.#wholeAfter === undefined || mark < this.#wholeAfter) return undefined;

    const has = (kind: Kind) => (memberId: string) => (this.#lastChange[kind].peek(memberId) ?? 0n) > mark;
    const isReshaped =
      has('ties')(viewerId) || basis.sources.some(has('reshaped')) || basis.quoted.some(has('reshaped'));
    return isReshaped ? undefined : basis.sources.filter(has('grew'));
  }

  #memory(): LRUCache<string, Position> {
    return new LRUCache({
      max: MEMBERS_REMEMBERED,
      dispose: (position, _memberId, reason) => {
        if (reason === 'evict' && position > (this.#wholeAfter ?? position)) this.#wholeAfter = position;
      },
    });
  }
}
