import { z } from 'zod';
import { changeSettings, readLiveSettings, resetSettings } from '../../commands/admin/live-settings.ts';
import { value } from '../../domain/admin/settings.ts';
import { type Offered, SETTING_NAMES } from '../../operations/admin/offered-settings.ts';
import { generous } from '../../operations/admission.ts';
import { REGISTRATION_MODES, splitPhrases } from '../../platform/settings.ts';
import { listSettingChanges, type SettingChangeRow } from '../../projections/admin/queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { addressRanges, domains } from '../../wire/blocklists.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { choice, flag, label, storable, timestamp, wholeNumber } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const count = wholeNumber(1);
const A_SHARE = 'This must be a number from 0 to 1.';
const share = z.preprocess(
  (given) => (typeof given === 'string' && given.trim() ? Number(given) : given),
  z.number(A_SHARE).min(0, A_SHARE).max(1, A_SHARE),
);
const splitIfText = (given: unknown): unknown[] =>
  typeof given === 'string' ? splitPhrases(given) : [given];
/** An array, or text as the environment takes it. */
const phrases = z.preprocess(
  (given) =>
    Array.isArray(given) || typeof given === 'string' ? [given].flat().flatMap(splitIfText) : given,
  z
    .array(
      storable.trim().max(100, 'The limit is 100 characters a phrase.'),
      'This must be a list of phrases.',
    )
    .max(500, 'The limit is 500 phrases.')
    .transform((all) => [...new Set(all.filter(Boolean))]),
);

const wanted: { [Name in keyof Offered]: z.ZodType<Offered[Name]> } = {
  siteName: label(100).refine((name) => !/\p{Cc}/u.test(name), 'This must be one line of text.'),
  registrationOpen: flag,
  registrationMode: choice(REGISTRATION_MODES),
  membersOnly: flag,
  newcomerHours: wholeNumber(0, 8760),
  minimumAge: wholeNumber(0, 100),
  blockedEmailDomains: domains,
  blockedAddressRanges: addressRanges,
  blockedLinkDomains: domains,
  maintenanceMode: flag,
  rateLimitUser: count,
  rateLimitAnonymous: count,
  rateLimitLogin: count,
  rateLimitHub: count,
  assistantMessagesPerDay: count,
  maxJsonBytes: count,
  maxUsernameLength: wholeNumber(3, 20),
  maxCaptionLength: count,
  maxCommentLength: count,
  maxMessageLength: count,
  maxBlogLength: count,
  maxGroupMembers: count,
  maxFiles: count,
  maxFileBytes: wholeNumber(1, Number.MAX_SAFE_INTEGER),
  maxImagePixels: wholeNumber(1, 120_000_000),
  maxFriends: count,
  maxMentions: count,
  maxHashtags: count,
  maxHubConnections: count,
  screeningLowThreshold: share,
  screeningMediumThreshold: share,
  screeningHighThreshold: share,
  screeningRejectWords: phrases,
  screeningFlagWords: phrases,
  screeningAllowWords: phrases,
};

/** The environment may hold more than an admin may send, so only the kind of each value is promised. */
function shownAs(input: z.ZodType): z.ZodType {
  if (input === wanted.siteName) return z.string();
  if (input === flag) return z.boolean();
  if (input === wanted.registrationMode) return z.enum(REGISTRATION_MODES);
  return [phrases, domains, addressRanges].some((each) => each === input) ? z.array(z.string()) : z.number();
}

const shown = Object.fromEntries(SETTING_NAMES.map((name) => [name, shownAs(wanted[name])])) as typeof wanted;

const ApplicationSettings = z
  .object({
    ...shown,
    overridden: z.array(z.enum(SETTING_NAMES)).meta({ description: 'Those that an admin has chosen.' }),
    environment: z
      .object(shown)
      .meta({ description: 'What this node would use if admins had chosen nothing.' }),
  })
  .meta({ id: 'ApplicationSettings' });

const side = value.nullable().meta({ description: "Null stands for the environment's value." });
const SettingsChange = z
  .object({
    admin: UserSummary,
    changedAt: timestamp,
    changes: z.array(z.object({ name: z.string(), from: side, to: side })),
  })
  .meta({ id: 'SettingsChange' });

function presentChange(context: ViewContext, row: SettingChangeRow): z.output<typeof SettingsChange> {
  return {
    admin: presentUser(context, row.admin),
    changedAt: row.changedAt,
    changes: row.changes.map(({ name, from = null, to = null }) => ({ name, from, to })),
  };
}

/** With a bucket of their own, so that an admin can undo a rate limit that they set too low. */
const forAdmins = { access: 'Admin', rateLimit: generous('settings') } as const;

export const settingsRoutes: Route[] = [
  route('GET /api/ApplicationSettings', {
    ...forAdmins,
    summary: 'The settings in force',
    reply: ok(ApplicationSettings),
    handle: ({ command }) => readLiveSettings(command.services),
  }),

  route('PUT /api/ApplicationSettings', {
    ...forAdmins,
    summary: 'Change settings',
    description: 'Only the fields sent. They hold on every node, with no restart.',
    body: z.object(wanted).partial(),
    reply: ok(ApplicationSettings),
    async handle({ command, body }) {
      await changeSettings(command, body);
      return readLiveSettings(command.services);
    },
  }),

  route('DELETE /api/ApplicationSettings', {
    ...forAdmins,
    summary: "Go back to the environment's value for every setting",
    reply: noContent,
    handle: ({ command }) => resetSettings(command, SETTING_NAMES),
  }),

  route('DELETE /api/ApplicationSettings/{name}', {
    ...forAdmins,
    summary: "Go back to the environment's value for one setting",
    params: { name: choice(SETTING_NAMES) },
    reply: noContent,
    handle: ({ command, params }) => resetSettings(command, [params.name]),
  }),

  route('GET /api/ApplicationSettings/history', {
    summary: 'Who changed what',
    access: 'Admin',
    reply: list(SettingsChange),
    handle: (call) => presentEach(call, presentChange, listSettingChanges(call.view.db, call.paging)),
  }),
];
