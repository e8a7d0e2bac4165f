import { fieldWithListedWord } from '../../commands/engine/word-lists.ts';
import { findSubject } from '../../commands/moderation/moderation.ts';
import { recordFinding } from '../../commands/moderation/reports.ts';
import { onEach, type Recorded, writingIn } from '../../domain/events.ts';
import { textIn } from '../../domain/moderation/approaches.ts';
import * as Moderation from '../../domain/moderation/moderation.ts';
import { decode } from '../../eventstore/codec.ts';
import type { Reactor, ReactorCommand } from '../engine/reactor.ts';

async function flagListedWords(event: Recorded, command: ReactorCommand): Promise<void> {
  const { settings, store, vault, db } = command.services;
  const earlier = async (): Promise<Recorded[]> =>
    event.revision === 0
      ? []
      : decode((await store.readStream(event.stream, event.revision - 1)).slice(0, 1), vault.keys);
  const target = writingIn(event)?.target;
  if (!target || !(await fieldWithListedWord(settings, 'flag-list', event, earlier))) return;
  const score = settings.ContentModeration__MediumThreshold;
  const subject = await findSubject(db, target);
  await recordFinding(command, target, subject && { ...subject, text: textIn(event) }, () =>
    Moderation.flag(target, { severity: 'medium', score, reasons: ['flag-list'] }),
  );
}

export const wordListReactor: Reactor = { name: 'word-lists', on: [onEach('forOthers', flagListedWords)] };
