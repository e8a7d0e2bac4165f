/** The model looks at a square of this many pixels a side, three bytes (red, green, blue) to a pixel. */
export const IMAGE_SIDE = 224;

export type ImageCategory = 'neutral' | 'drawing' | 'suggestive' | 'explicit' | 'explicit-drawing';
export type Likelihoods = Readonly<Record<ImageCategory, number>>;

export interface ImageScore {
  /** From 0 (harmless) to 1 (explicit). */
  readonly score: number;
  /** What the image most likely is. */
  readonly category: ImageCategory;
}

/** Swimwear and the like count for half: enough to flag an image, never to reject it. */
const SUGGESTIVE_WEIGHT = 0.5;

export function imageScore(likelihoods: Likelihoods): ImageScore {
  const explicit = likelihoods.explicit + likelihoods['explicit-drawing'];
  const categories = Object.keys(likelihoods) as ImageCategory[];
  return {
    score: Math.min(1, explicit + likelihoods.suggestive * SUGGESTIVE_WEIGHT),
    category: categories.reduce((best, next) => (likelihoods[next] > likelihoods[best] ? next : best)),
  };
}
