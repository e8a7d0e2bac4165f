import type { Work } from '../engine/work.ts';
import { linkPreviewReactor, previewLink } from './link-previews.ts';

export const postWork: Work = { reactors: [linkPreviewReactor], jobs: [previewLink] };
