/** A file made for viewers. For an animation, the size is that of one frame. */
export interface Rendition {
  readonly path: string;
  readonly contentType: string;
  readonly width?: number;
  readonly height?: number;
}

export interface ProcessedMedia {
  readonly display: Rendition;
  /** Always a still: of a video, its poster frame. Sound and documents have none. */
  readonly thumbnail?: Rendition;
  readonly durationSeconds?: number;
}
