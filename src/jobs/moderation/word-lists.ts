import { execute } from '../../commands/engine/execute.ts';
import { fieldWithListedWord } from '../../commands/engine/word-lists.ts';
import { onEach, type Recorded, writingIn } from '../../domain/events.ts';
import * as Moderation from '../../domain/moderation/moderation.ts';
import { decode } from '../../eventstore/codec.ts';
import type { Reactor, ReactorCommand } from '../engine/reactor.ts';

async function flagListedWords(event: Recorded, command: ReactorCommand): Promise<void> {
  const { settings, store, vault } = command.services;
  const earlier = async (): Promise<Recorded[]> =>
    event.revision === 0
      ? []
      : decode((await store.readStream(event.stream, event.revision - 1)).slice(0, 1), vault.keys);
  const target = writingIn(event)?.target;
  if (!target || !(await fieldWithListedWord(settings, 'flag-list', event, earlier))) return;
  const score = settings.ContentModeration__MediumThreshold;
  await execute(command, Moderation.stream(target), () =>
    Moderation.flag(target, { severity: 'medium', score, reasons: ['flag-list'] }),
  );
}

export const wordListReactor: Reactor = { name: 'word-lists', on: [onEach('forOthers', flagListedWords)] };
