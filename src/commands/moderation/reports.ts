import type { DomainEvent } from '../../domain/events.ts';
import { derivedId } from '../../domain/ids.ts';
import * as Moderation from '../../domain/moderation/moderation.ts';
import * as Report from '../../domain/moderation/report.ts';
import { found, invalid, notFound } from '../../domain/refusal.ts';
import { findGroupItem } from '../../projections/groups/moderation-queries.ts';
import type { Subject } from '../../projections/moderation/subject-queries.ts';
import type { AnyCommand, Command } from '../engine/command.ts';
import { idFor } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';
import { contents } from '../index.ts';
import { gatherEvidence } from './evidence.ts';
import { findSubject, type Pointer } from './moderation.ts';

/** A member can report each `occasion` once. Gives the report's id. */
export async function fileReport(
  command: Command,
  target: Moderation.Target,
  reason: string,
  occasion: string = target.targetId,
): Promise<string> {
  const { services, actorId } = command;
  const report = {
    ...target,
    reportId: idFor(command, 'report'),
    reporterId: actorId,
    reason,
    groupId: (await findGroupItem(services.db, { id: target.targetId }))?.groupId,
  };
  // Whoever knows the two can work this name out, so the report's id, which moderators see, is another.
  const stream = Report.stream(derivedId('report', actorId, occasion));
  const subject = (await stateOf(services, stream)) ? undefined : await findSubject(services.db, target);
  const evidence = subject ? await gatherEvidence(command, target.targetId, subject, stream.name) : [];
  await execute<boolean, DomainEvent>(command, stream, (isFiled) => [
    ...Report.file(isFiled, report),
    ...evidence,
  ]);
  return report.reportId;
}

export async function report(
  command: Command,
  { targetType, targetId }: Pointer,
  reason: string,
): Promise<string> {
  if (!(await contents[targetType].isInReach(command.view, targetId))) throw notFound(targetType);
  const { ownerId } = found(await findSubject(command.view.db, { targetType, targetId }), targetType);
  if (ownerId === command.actorId)
    throw invalid('targetId', 'You cannot report yourself or what you have made.');
  return fileReport(command, { targetType, targetId, ownerId }, reason);
}

/** Records what screening found, with the item as evidence if that raises an alert. */
export async function recordFinding(
  command: AnyCommand,
  target: Moderation.Target,
  subject: Subject | undefined,
  decide: (state: Moderation.State) => Moderation.Event[],
): Promise<void> {
  const stream = Moderation.stream(target);
  const isAlert = decide(await stateOf(command.services, stream)).some(
    ({ data }) => 'severity' in data && data.severity !== 'none',
  );
  const evidence =
    isAlert && subject ? await gatherEvidence(command, target.targetId, subject, stream.name) : [];
  await execute<Moderation.State, DomainEvent>(command, stream, (state) => {
    const events = decide(state);
    return events.length > 0 ? [...events, ...evidence] : [];
  });
}
