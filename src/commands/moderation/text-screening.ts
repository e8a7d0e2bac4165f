import { type DomainEvent, writingIn } from '../../domain/events.ts';
import type { Assessment } from '../../domain/moderation/moderation.ts';
import type { Writing } from '../../domain/moderation/targets.ts';
import { createTextScorer, type Thresholds } from '../../domain/moderation/text-scoring/index.ts';
import { invalid } from '../../domain/refusal.ts';
import { MINUTE } from '../../platform/clock.ts';
import { memoize } from '../../platform/memoize.ts';
import type { Settings } from '../../platform/settings.ts';
import type { Services } from '../../services.ts';
import { wordListsOf } from '../engine/word-lists.ts';

export type Finding = Omit<Assessment, 'severity'>;

export const thresholdsOf = (settings: Settings): Thresholds => ({
  low: settings.ContentModeration__LowThreshold,
  medium: settings.ContentModeration__MediumThreshold,
  high: settings.ContentModeration__HighThreshold,
});

const textScorer = memoize((settings: Settings) =>
  createTextScorer(wordListsOf(settings), thresholdsOf(settings)),
);

export const applyRules = ({ settings }: Services, text: string): Finding => textScorer(settings)(text);

const cacheKey = ({ signer }: Services, text: string): string =>
  `screened ${signer.sign('screened text', text)}`;

export async function askEndpoint(services: Services, text: string): Promise<Finding[]> {
  const { scorers, settings, cache } = services;
  if (!scorers.endpoint || text.trim() === '') return [];
  const known = await cache.get<Finding>(cacheKey(services, text));
  if (known) return [known];
  const { score, flagged, reasons } = await scorers.endpoint(text);
  return [{ score: flagged ? Math.max(score, thresholdsOf(settings).low) : score, reasons }];
}

/** What is screened without being held. Posts and stories are held, and private words are not screened. */
export function unheldWritingIn(event: DomainEvent): Writing | undefined {
  const writing = writingIn(event);
  if (!writing) return undefined;
  if (event.type === 'ProfileChanged' || event.type === 'MemberRegistered') {
    const { dateOfBirth: _, ...texts } = writing.texts;
    return { ...writing, texts };
  }
  return ['Post', 'Story', 'Message', 'Member'].includes(writing.target.targetType) ? undefined : writing;
}

/** If the endpoint fails the text is let through, and the job that follows keeps asking. */
export async function refuseGraveText(services: Services, event: DomainEvent): Promise<void> {
  const { ContentModeration__Enabled, ContentModeration__HighThreshold } = services.settings;
  const texts = ContentModeration__Enabled ? unheldWritingIn(event)?.texts : undefined;
  if (!texts) return;
  const fields = Object.entries(texts).map(([field, text]) => ({
    field,
    text: [text ?? []].flat().join('\n'),
  }));
  const isGrave = ({ score }: Finding): boolean => score >= ContentModeration__HighThreshold;
  const refusal = (field = 'body'): Error => invalid(field, 'This goes against the rules of this site.');

  const byRules = fields.find(({ text }) => isGrave(applyRules(services, text)));
  if (byRules) throw refusal(byRules.field);
  const filled = fields.filter(({ text }) => text);
  const whole = filled.map(({ text }) => text).join('\n');
  const [finding] = await askEndpoint(services, whole).catch(() => []);
  if (!finding) return;
  if (isGrave(finding)) throw refusal(filled.length === 1 ? filled[0]?.field : undefined);
  // The text is assessed again once it is stored.
  await services.cache.set(cacheKey(services, whole), finding, { bytes: 200, ttlMs: MINUTE });
}
