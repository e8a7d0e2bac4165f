import { findMessageSubject, requireMessage } from '../../projections/chat/message-queries.ts';
import type { Targets } from '../moderation-target.ts';
import { discardMessage } from './messages.ts';

export const messageTargets: Targets = {
  Message: { requireVisible: requireMessage, findSubject: findMessageSubject, discard: discardMessage },
};
