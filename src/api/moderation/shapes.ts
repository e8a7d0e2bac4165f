import { z } from 'zod';
import { findContext, findSubject } from '../../commands/moderation/moderation.ts';
import { KEPT_DAYS } from '../../domain/moderation/evidence.ts';
import {
  ACTIONS,
  CASE_TYPES,
  SCREENING_STATUSES,
  SEVERITIES,
  TARGET_TYPES,
} from '../../domain/moderation/moderation.ts';
import type { MediaCard } from '../../projections/media/card-queries.ts';
import {
  CASE_STATUSES,
  type CaseRow,
  type LogRow,
  MOST_LISTED_IN_A_CASE,
} from '../../projections/moderation/queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import type { ViewContext } from '../../wire/context.ts';
import { id, timestamp } from '../../wire/fields.ts';
import { Media, presentAllMedia, STAFF } from '../../wire/media.ts';

const target = { targetType: z.enum(CASE_TYPES), targetId: id };
const shown = { text: z.string(), media: z.array(Media) };
const Evidence = z.object({ ...shown, keptAt: timestamp });
const first = { description: `The first ${MOST_LISTED_IN_A_CASE}.` };

export const History = z
  .object({ cases: z.int(), warnings: z.int(), removals: z.int(), suspensions: z.int() })
  .meta({ id: 'MemberHistory' });

export const Case = z
  .object({
    id,
    ...target,
    owner: UserSummary.nullable(),
    ownerHistory: History,
    content: z
      .object({ ...shown, isHidden: z.boolean(), moderationStatus: z.enum(SCREENING_STATUSES).optional() })
      .nullable()
      .meta({ description: 'As it is now. Null once it has been deleted.' }),
    evidence: Evidence.nullable().meta({
      description: `As it was first reported. Null once the case has been closed for ${KEPT_DAYS} days.`,
    }),
    laterEvidence: z.array(Evidence).meta({ description: 'Other versions that were reported.' }),
    context: z
      .array(z.object({ targetType: z.enum(TARGET_TYPES), targetId: id, author: UserSummary, ...shown }))
      .meta({ description: "A share's original, a comment's post and parent, or the five messages before." }),
    wave: z
      .object({ size: z.int(), suspended: z.int(), members: z.array(UserSummary).meta(first) })
      .nullable(),
    reports: z
      .array(
        z.object({
          id,
          reporter: UserSummary.nullable(),
          reason: z.string().nullable(),
          createdAt: timestamp,
        }),
      )
      .meta(first),
    reportsCount: z.int(),
    reporter: UserSummary.nullable().meta({ description: 'Of the first report.' }),
    reason: z.string().nullable().meta({ description: 'Of the first report.' }),
    severity: z.enum(SEVERITIES),
    score: z.number().nullable(),
    reasons: z.array(z.string()),
    status: z.enum(CASE_STATUSES),
    action: z.enum(ACTIONS).nullable(),
    version: z
      .int()
      .meta({ description: "Send it with an action, so as not to overrule a colleague's unseen." }),
    createdAt: timestamp,
    closedAt: timestamp.nullable(),
  })
  .meta({ id: 'ModerationCase' });

const inUtc = (time: string): string => new Date(time).toISOString();

export async function presentCase(context: ViewContext, row: CaseRow): Promise<z.output<typeof Case>> {
  const { db } = context.view;
  const { target_type: targetType, target_id: targetId } = row;
  const pointer = targetType === 'Wave' ? undefined : { targetType, targetId };
  const [subject, near] = await Promise.all([
    pointer && findSubject(db, pointer),
    pointer && !row.is_expired ? findContext(db, pointer) : [],
  ]);
  const show = ({ text, media }: { text: string; media: MediaCard[] | null }) => ({
    text,
    media: presentAllMedia(context, media, { holder: STAFF }),
  });
  const [evidence = null, ...laterEvidence] = row.evidence.map((kept) => ({
    ...show(kept),
    keptAt: inUtc(kept.keptAt),
  }));
  const reports = row.reports.map(({ reporter, createdAt, ...report }) => ({
    ...report,
    reporter: reporter && presentUser(context, reporter),
    createdAt: inUtc(createdAt),
  }));
  return {
    id: row.id,
    targetType,
    targetId,
    owner: row.owner && presentUser(context, row.owner),
    ownerHistory: row.history,
    content: subject
      ? { ...show(subject), isHidden: subject.isHidden, moderationStatus: subject.screening }
      : null,
    evidence,
    laterEvidence,
    context: near.map((each) => ({
      targetType: each.targetType,
      targetId: each.targetId,
      author: presentUser(context, each.owner),
      ...show(each),
    })),
    wave: row.wave && { ...row.wave, members: row.wave.members.map((card) => presentUser(context, card)) },
    reports,
    reportsCount: row.reports_count,
    reporter: reports[0]?.reporter ?? null,
    reason: reports[0]?.reason ?? null,
    severity: SEVERITIES[row.severity] ?? 'none',
    score: row.score,
    reasons: row.reasons,
    status: row.status,
    action: row.action,
    version: row.version,
    createdAt: row.created_at,
    closedAt: row.closed_at,
  };
}

export const LogEntry = z
  .object({
    id,
    moderatorId: id,
    moderator: UserSummary.nullable(),
    action: z.enum(ACTIONS),
    ...target,
    caseId: id.nullable(),
    note: z.string().nullable(),
    createdAt: timestamp,
  })
  .meta({ id: 'ModerationLogEntry' });

export function presentLogEntry(context: ViewContext, row: LogRow): z.output<typeof LogEntry> {
  return {
    id: row.id,
    moderatorId: row.moderator_id,
    moderator: row.moderator && presentUser(context, row.moderator),
    action: row.action,
    targetType: row.target_type,
    targetId: row.target_id,
    caseId: row.case_id,
    note: row.note,
    createdAt: row.created_at,
  };
}
