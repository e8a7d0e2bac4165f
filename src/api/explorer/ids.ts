// The explorer's examples name things by placeholders, which its script replaces with ids from earlier answers.

/** For each kind of id, the paths under `/api/` whose answer, or the first item in it, has one as its `id`. */
export const SOURCES: Readonly<Record<string, RegExp>> = {
  userId:
    /^(Search\/users|Friendship\/.*(suggestions|friends)|(Moderation|admin)\/users|Authentication\/user\/.*)$/,
  postId: /^(Post\/(users\/.*|feed\/home|.*\/share)|Groups\/.*\/posts|Search\/posts)$/,
  commentId: /^(Comment|blog-comments)(\/(post|blog)\/.*)?$/,
  groupId: /^(Groups|Chat\/groups)$/,
  eventId: /^Events$/,
  storyId: /^story\/(users|feed)\//,
  mediaId: /^media$/,
  messageId: /^(Chat\/messages|Chat\/conversations\/.*\/messages|Contact)$/,
  conversationId: /^(Chat|ai-agent)\/conversations$/,
  notificationId: /^notifications?(\/|$)/,
  callId: /^Call$/,
  blogId: /^Blog$/,
  sessionId: /^Authentication\/sessions$/,
  invitationId: /^invitations$/,
  caseId: /^Moderation\/(reports?|alerts)$/,
  appealId: /^Moderation\/appeals$/,
  reportId: /^Groups\/.*\/reports$/,
  announcementId: /^Announcement(\/history)?$/,
  ticketId: /^tickets$/,
  campaignId: /^EmailCampaign$/,
  licenseId: /^license\/generation$/,
  webhookId: /^webhooks(\/register)?$/,
  jobId: /^admin\/jobs$/,
};

const KINDS = Object.keys(SOURCES);

/** The explorer refuses anything but a GUID in a parameter that takes one. */
const numbered = (number: number): string => `00000000-0000-0000-0000-${String(number).padStart(12, '0')}`;

/** Stands for whoever has signed in. */
export const OWN_ID = numbered(0);

/** The kind of id that each of the others stands for. */
export const PLACEHOLDERS: Readonly<Record<string, string>> = Object.fromEntries(
  KINDS.map((kind, index) => [numbered(index + 1), kind]),
);

export const placeholderFor = (kind: string): string | undefined =>
  KINDS.includes(kind) ? numbered(KINDS.indexOf(kind) + 1) : undefined;

/** The kind of thing that a field or parameter of a route names. */
export function kindOf(name: string, path: string): string {
  if (/^(toUserId|recipientId|authorId|userId2|userIds|memberIds)$/.test(name)) return 'userId';
  if (name === 'postIds' || name === 'targetId') return 'postId';
  if (name !== 'id') return name;
  const [, noun = name] = /\/(post|comment|session|appeal|notification)s?\//.exec(path.toLowerCase()) ?? [];
  return `${noun}Id`;
}
