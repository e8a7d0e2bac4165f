import type { Values } from '../../domain/admin/settings.ts';
import type { Settings } from '../../platform/settings.ts';

/** What admins may change, under the names that the API and the log use. Each is read anew at every use. */
const VARIABLES = {
  siteName: 'SITE_NAME',
  registrationOpen: 'REGISTRATION_OPEN',
  registrationMode: 'REGISTRATION_MODE',
  membersOnly: 'MEMBERS_ONLY',
  newcomerHours: 'NEWCOMER_HOURS',
  minimumAge: 'MINIMUM_AGE',
  blockedEmailDomains: 'BLOCKED_EMAIL_DOMAINS',
  blockedAddressRanges: 'BLOCKED_ADDRESS_RANGES',
  blockedLinkDomains: 'BLOCKED_LINK_DOMAINS',
  maintenanceMode: 'MAINTENANCE_MODE',
  rateLimitUser: 'RATE_LIMIT_USER',
  rateLimitAnonymous: 'RATE_LIMIT_ANONYMOUS',
  rateLimitLogin: 'RATE_LIMIT_LOGIN',
  rateLimitHub: 'RATE_LIMIT_HUB',
  assistantMessagesPerDay: 'AI_MESSAGES_PER_DAY',
  maxJsonBytes: 'MAX_JSON_BYTES',
  maxUsernameLength: 'MAX_USERNAME_LENGTH',
  maxCaptionLength: 'MAX_CAPTION_LENGTH',
  maxCommentLength: 'MAX_COMMENT_LENGTH',
  maxMessageLength: 'MAX_MESSAGE_LENGTH',
  maxBlogLength: 'MAX_BLOG_LENGTH',
  maxGroupMembers: 'MAX_GROUP_MEMBERS',
  maxFiles: 'MAX_FILES',
  maxFileBytes: 'MAX_FILE_BYTES',
  maxImagePixels: 'MAX_IMAGE_PIXELS',
  maxFriends: 'MAX_FRIENDS',
  maxMentions: 'MAX_MENTIONS',
  maxHashtags: 'MAX_HASHTAGS',
  maxHubConnections: 'MAX_HUB_CONNECTIONS',
  screeningLowThreshold: 'ContentModeration__LowThreshold',
  screeningMediumThreshold: 'ContentModeration__MediumThreshold',
  screeningHighThreshold: 'ContentModeration__HighThreshold',
  screeningRejectWords: 'ContentModeration__RejectWords',
  screeningFlagWords: 'ContentModeration__FlagWords',
  screeningAllowWords: 'ContentModeration__AllowWords',
} as const satisfies Record<string, keyof Settings>;

export type SettingName = keyof typeof VARIABLES;
export type Offered = { [Name in SettingName]: Settings[(typeof VARIABLES)[Name]] };

export const SETTING_NAMES = Object.keys(VARIABLES) as SettingName[];

export function offeredOf(settings: Settings): Offered {
  return Object.fromEntries(SETTING_NAMES.map((name) => [name, settings[VARIABLES[name]]])) as Offered;
}

export function namesIn(chosen: Values): SettingName[] {
  return SETTING_NAMES.filter((name) => name in chosen);
}

export function asVariables(chosen: Values): Partial<Settings> {
  return Object.fromEntries(namesIn(chosen).map((name) => [VARIABLES[name], chosen[name]]));
}
