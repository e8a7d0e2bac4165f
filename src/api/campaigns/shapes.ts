import { z } from 'zod';
import { audience, type NewCampaign, STATUSES } from '../../domain/campaigns/campaign.ts';
import { firstUnknownPlaceholder, PLACEHOLDERS } from '../../domain/campaigns/template.ts';
import { decidesAudience } from '../../wire/field-names.ts';
import { filledText, id, instant, label, timestamp } from '../../wire/fields.ts';

const KNOWN = PLACEHOLDERS.map((name) => `{{${name}}}`).join(', ');

function template(text: z.ZodString): z.ZodString {
  return text
    .refine((value) => !firstUnknownPlaceholder(value), {
      error: ({ input }) => `${firstUnknownPlaceholder(String(input))} is not one of ${KNOWN}.`,
    })
    .describe(`Plain text, which may hold ${KNOWN}.`);
}

const bound = decidesAudience(instant)
  .transform((time) => time.toISOString())
  .optional();

export const draft: z.ZodType<NewCampaign> = z
  .object({
    name: label(200).optional().describe('For the admins only. The subject, if left out.'),
    subject: template(label(200)),
    body: template(filledText(20_000)),
    audience: decidesAudience(
      z.object({ joinedAfter: bound, joinedBefore: bound, activeSince: bound, inactiveSince: bound }),
    ).optional(),
  })
  .transform(({ name, subject, body, audience = {} }) => ({
    name: name ?? subject,
    subject,
    body,
    audience,
  }));

const status = z.enum(STATUSES);
const audienceSize = z.int().nullable().describe('Counted when the campaign began to go out.');
const pauseReason = z.string().nullable().describe('While it is `Paused`: what the mail server said.');

export const Campaign = z
  .object({
    id,
    name: z.string(),
    subject: z.string(),
    body: z.string(),
    audience,
    status,
    audienceSize,
    pauseReason,
    resumesAt: timestamp.nullable(),
    createdBy: id,
    createdAt: timestamp,
    sendAt: timestamp.nullable(),
    startedAt: timestamp.nullable(),
    endedAt: timestamp.nullable(),
  })
  .meta({ id: 'Campaign' });

export const CampaignFigures = z
  .object({
    status,
    audienceSize,
    pauseReason,
    sent: z.int().describe('Accepted by the mail server.'),
    refused: z.int().describe('Addresses that the mail server called dead.'),
    deferred: z.int().describe('Waiting for another try.'),
    failed: z.int().describe('Deferred, and then given up.'),
    unsubscribed: z.int(),
  })
  .meta({ id: 'CampaignFigures' });
