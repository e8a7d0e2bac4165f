import {
  applyRules,
  askEndpoint,
  type Finding,
  thresholdsOf,
} from '../../commands/moderation/text-screening.ts';
import { blobKey } from '../../domain/media.ts';
import type { Assessment } from '../../domain/moderation/moderation.ts';
import { severityOf } from '../../domain/moderation/text-scoring/index.ts';
import { screeningPixels } from '../../platform/media/images.ts';
import type { Subject } from '../../projections/moderation/subject-queries.ts';
import type { Services } from '../../services.ts';
import { withLocalCopy } from '../media/local-copy.ts';

export async function scoreImage({ scorers }: Services, path: string): Promise<Finding[]> {
  const frames = await screeningPixels(path);
  const scores = await Promise.all(frames.map((pixels) => scorers.image.score(pixels)));
  return scores.map(({ score, category }) => ({ score, reasons: [`image-${category}`] }));
}

/** The worst that any scorer finds in the text and images. Throws if one of them fails. */
export async function assess(
  services: Services,
  { text, media }: Pick<Subject, 'text' | 'media'>,
): Promise<Assessment> {
  const findings: Finding[] = [applyRules(services, text), ...(await askEndpoint(services, text))];
  for (const { id, type, status } of media ?? []) {
    if (type !== 'image' || status !== 'Ready') continue;
    findings.push(
      ...(await withLocalCopy(services, blobKey(id, 'display'), (path) => scoreImage(services, path))),
    );
  }
  const thresholds = thresholdsOf(services.settings);
  const score = Math.max(...findings.map((finding) => finding.score));
  const reasons = findings
    .filter((finding) => finding.score >= thresholds.low)
    .flatMap((finding) => finding.reasons);
  return { score, severity: severityOf(score, thresholds), reasons: [...new Set(reasons)] };
}
