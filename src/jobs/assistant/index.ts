import { job } from '../../platform/job-queue.ts';
import type { Reactor } from '../engine/reactor.ts';
import { eraseKeys } from '../erasure.ts';
import type { Work } from '../work.ts';

const on: Reactor['on'] = {
  AssistantConversationDeleted: ({ data }, { enqueue }) =>
    enqueue(job(eraseKeys, { ids: [data.conversationId] })),
};

export const assistantWork: Work = { reactors: [{ name: 'assistant', on }] };
