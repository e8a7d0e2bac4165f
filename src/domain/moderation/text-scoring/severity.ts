/** Anything above `none` is flagged for a moderator; `high` is rejected. */
export type Severity = 'none' | 'low' | 'medium' | 'high';

/** The score at which each severity begins. */
export type Thresholds = Readonly<Record<Exclude<Severity, 'none'>, number>>;

export const DEFAULT_THRESHOLDS: Thresholds = { low: 0.3, medium: 0.6, high: 0.85 };

/** Grades a score from any scorer, of text or of images. */
export function severityOf(score: number, thresholds: Thresholds = DEFAULT_THRESHOLDS): Severity {
  if (score >= thresholds.high) return 'high';
  if (score >= thresholds.medium) return 'medium';
  return score >= thresholds.low ? 'low' : 'none';
}
