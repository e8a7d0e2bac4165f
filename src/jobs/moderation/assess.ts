import { wordListsOf } from '../../commands/engine/word-lists.ts';
import { blobKey } from '../../domain/media.ts';
import type { Assessment } from '../../domain/moderation/moderation.ts';
import { createTextScorer, severityOf, type Thresholds } from '../../domain/moderation/text-scoring/index.ts';
import { screeningPixels } from '../../platform/media/images.ts';
import { perSettings, type Settings } from '../../platform/settings.ts';
import type { Subject } from '../../projections/moderation/subject-queries.ts';
import type { Services } from '../../services.ts';
import { withLocalCopy } from '../media/local-copy.ts';

type Finding = Omit<Assessment, 'severity'>;

const thresholdsOf = (settings: Settings): Thresholds => ({
  low: settings.ContentModeration__LowThreshold,
  medium: settings.ContentModeration__MediumThreshold,
  high: settings.ContentModeration__HighThreshold,
});

const textScorer = perSettings((settings) => createTextScorer(wordListsOf(settings), thresholdsOf(settings)));

async function askEndpoint({ scorers, settings }: Services, text: string): Promise<Finding[]> {
  if (!scorers.endpoint || text.trim() === '') return [];
  const { score, flagged, reasons } = await scorers.endpoint(text);
  return [{ score: flagged ? Math.max(score, thresholdsOf(settings).low) : score, reasons }];
}

async function scoreImage(services: Services, mediaId: string): Promise<Finding[]> {
  const frames = await withLocalCopy(services, blobKey(mediaId, 'display'), (path) => screeningPixels(path));
  const scores = await Promise.all(frames.map((pixels) => services.scorers.image.score(pixels)));
  return scores.map(({ score, category }) => ({ score, reasons: [`image-${category}`] }));
}

/** The worst that any scorer finds in the text and images. Throws if one of them fails. */
export async function assess(services: Services, { text, media }: Subject): Promise<Assessment> {
  const findings: Finding[] = [textScorer(services.settings)(text), ...(await askEndpoint(services, text))];
  for (const { id, type, status } of media ?? []) {
    if (type === 'image' && status === 'Ready') findings.push(...(await scoreImage(services, id)));
  }
  const thresholds = thresholdsOf(services.settings);
  const score = Math.max(...findings.map((finding) => finding.score));
  const reasons = findings
    .filter((finding) => finding.score >= thresholds.low)
    .flatMap((finding) => finding.reasons);
  return { score, severity: severityOf(score, thresholds), reasons: [...new Set(reasons)] };
}
