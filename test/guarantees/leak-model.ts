const pair = (member, other) => `${member?.id} ${other.id}`;

/** Who may see what. It shares no code with the service. A viewer of `null` has no token. */
export class Model {
  members = [];
  items = [];
  friendships = new Set();
  follows = new Set();
  blocks = new Set();

  befriend(member, other) {
    this.friendships.add(pair(member, other)).add(pair(other, member));
  }

  unfriend(member, other) {
    for (const each of [pair(member, other), pair(other, member)]) this.friendships.delete(each);
  }

  follow(member, other) {
    this.follows.add(pair(member, other));
  }

  block(member, other) {
    this.blocks.add(pair(member, other));
    this.unfriend(member, other);
    for (const each of [pair(member, other), pair(other, member)]) this.follows.delete(each);
  }

  unblock(member, other) {
    this.blocks.delete(pair(member, other));
  }

  areFriends = (viewer, member) => this.friendships.has(pair(viewer, member));
  isFollowing = (viewer, member) => this.follows.has(pair(viewer, member));
  hasBlocked = (viewer, member) => this.blocks.has(pair(viewer, member));

  seesMember(viewer, member) {
    const isWalledOff = viewer && (this.hasBlocked(viewer, member) || this.hasBlocked(member, viewer));
    return member.standing === 'active' && !isWalledOff;
  }

  isInAudience(viewer, { audience, author, chosen }) {
    if (audience === 'Friends') return this.areFriends(viewer, author);
    if (audience === 'Custom') return chosen.includes(viewer);
    return audience === 'Public';
  }

  /** A direct conversation or a call goes out of sight with its other side. */
  isParty(viewer, { parties, isGroup }) {
    return parties.includes(viewer) && (isGroup || parties.every((each) => this.seesMember(viewer, each)));
  }

  sees(viewer, item) {
    const { kind, author, parent } = item;
    if (item.isDeleted || author.standing === 'closed') return false;
    if (item.isForStaff && viewer?.isStaff) return true;
    if (viewer === author && ['post', 'story', 'blog'].includes(kind)) return true;
    if (item.isHidden || item.isHeld || item.isOver || !this.seesMember(viewer, author)) return false;
    if (parent && !this.sees(viewer, parent)) return false;
    if (item.parties) return this.isParty(viewer, item);
    return item.audience === undefined || this.isInAudience(viewer, item);
  }

  all = (kind) => this.items.filter((item) => item.kind === kind);
  seen = (viewer, kind) => this.all(kind).filter((item) => this.sees(viewer, item));

  /** Every word, id and address that must not reach this viewer, each with what it belongs to. */
  secretsFrom(viewer) {
    const secrets = new Map();
    const keep = (thing, ...texts) => {
      for (const text of texts) if (text) secrets.set(text, thing);
    };
    for (const member of this.members) {
      if (!this.seesMember(viewer, member)) keep(member, member.word, member.id, member.email);
      if (member !== viewer && !this.areFriends(viewer, member)) keep(member, member.email);
    }
    for (const item of this.items) {
      keep(item, ...item.formerWords);
      if (this.sees(viewer, item)) continue;
      // An unsent message leaves its id behind, so that those who had it can drop it.
      const leavesId = item.kind === 'message' && item.parties.includes(viewer);
      keep(item, item.word, item.mediaId, !leavesId && item.id);
    }
    return secrets;
  }
}
