const pair = (member, other) => `${member?.id} ${other.id}`;

/** Who may see what. It shares no code with the service. A viewer of `null` has no token. */
export class Model {
  members = [];
  items = [];
  friendships = new Set();
  follows = new Set();
  blocks = new Set();
  mutes = new Set();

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
    for (const item of this.items)
      if ([item.author, item.tagged].every((each) => each === member || each === other))
        item.tagged = undefined;
    for (const each of [pair(member, other), pair(other, member)]) this.follows.delete(each);
  }

  unblock(member, other) {
    this.blocks.delete(pair(member, other));
  }

  mute(member, other) {
    this.mutes.add(pair(member, other));
  }

  hasMuted = (viewer, member) => this.mutes.has(pair(viewer, member));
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

  /** `chooser` made the choice, which is `Everyone`, `Friends` or anything narrower. */
  isAmong(choice, chooser, viewer) {
    return (
      viewer === chooser ||
      choice === 'Everyone' ||
      (choice === 'Friends' && this.areFriends(viewer, chooser))
    );
  }

  admits = (member, setting, viewer) => this.isAmong(member.privacy[setting], member, viewer);
  mayComment = (viewer, post) => this.isAmong(post.whoCanComment ?? 'Everyone', post.author, viewer);
  mayAnswer = (viewer, { chat, parties }) =>
    Boolean(chat) || parties.every((each) => this.admits(each, 'whoCanMessage', viewer));

  mayCall(caller, member) {
    const hasWritten = this.all('message').some(
      ({ author, chat, parties }) => author === member && !chat && parties.includes(caller),
    );
    return (
      this.admits(member, 'whoCanCall', caller) || (member.privacy.whoCanCall === 'Friends' && hasWritten)
    );
  }

  finds = (viewer, member) =>
    member.privacy.isDiscoverable || viewer === member || this.areFriends(viewer, member);

  /** In their feed. */
  wants(viewer, post) {
    const isMuted = ({ author, word }) => this.hasMuted(viewer, author) || viewer.mutedWord === word;
    if (post.hiders?.includes(viewer)) return false;
    return post.author === viewer || ![post, post.parent].some((each) => each && isMuted(each));
  }

  /** A direct conversation or a call goes out of sight with its other side. */
  isParty(viewer, { parties, chat }) {
    if (chat) return chat.members.includes(viewer);
    return parties.includes(viewer) && parties.every((each) => this.seesMember(viewer, each));
  }

  /** The viewer sees a reply to the comment, or a placeholder that stands for one. */
  seesBeneath = (viewer, comment) =>
    this.items.some(
      (each) => each.repliesTo === comment && (this.sees(viewer, each) || this.isPlaceholder(viewer, each)),
    );

  isPlaceholder = (viewer, comment) =>
    Boolean(
      comment.isDeleted || comment.isHidden || ['closed', 'suspended'].includes(comment.author?.standing),
    ) && this.seesBeneath(viewer, comment);

  sees(viewer, item) {
    const { kind, author, parent } = item;
    if (item.isSeenBy) return item.isSeenBy(viewer);
    if (item.isDeleted || author.standing === 'closed') return false;
    if (item.isForStaff && viewer?.isStaff) return true;
    if (viewer === author && ['post', 'story', 'blog'].includes(kind)) return true;
    if (item.isHidden || item.isHeld || item.isOver || !this.seesMember(viewer, author)) return false;
    if (parent && !this.sees(viewer, parent)) return false;
    if (item.parties) return item.parties.includes(viewer) && this.isParty(viewer, item);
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
      const showsEmail = this.areFriends(viewer, member) && member.privacy.showEmailToFriends;
      if (member !== viewer && !showsEmail) keep(member, member.email);
      if (!this.admits(member, 'whoCanSeeAbout', viewer)) keep(member, member.location);
      if (member !== viewer) keep(member, member.mutedPhrase);
    }
    for (const item of this.items) {
      keep(item, ...item.formerWords);
      if (this.sees(viewer, item)) continue;
      // An unsent message leaves its id behind, so that those who had it can drop it. A reply names its parent.
      const hadIt =
        item.kind === 'message' && [...item.parties, ...(item.formerParties ?? [])].includes(viewer);
      const leavesId = hadIt || this.seesBeneath(viewer, item);
      keep(item, item.word, item.mediaId, !leavesId && item.id);
    }
    return secrets;
  }
}
