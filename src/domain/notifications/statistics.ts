import { type NotificationType, type Priority, rulesOf, type Status } from './types.ts';

export interface Tally {
  readonly type: NotificationType;
  readonly status: Status;
  readonly count: number;
}

export interface Statistics {
  readonly totalNotifications: number;
  readonly unreadCount: number;
  readonly readCount: number;
  readonly dismissedCount: number;
  readonly archivedCount: number;
  readonly byType: Record<string, number>;
  readonly byPriority: Record<Priority, number>;
}

const TYPES_NAMED = 10;

export function statisticsOf(tallies: readonly Tally[]): Statistics {
  const sum = (counts: (tally: Tally) => boolean): number =>
    tallies.filter(counts).reduce((total, { count }) => total + count, 0);
  const withStatus = (status: Status): number => sum((tally) => tally.status === status);
  const withPriority = (priority: Priority): number => sum(({ type }) => rulesOf(type).priority === priority);

  const commonest = [...new Set(tallies.map(({ type }) => type))]
    .map((type) => [type, sum((tally) => tally.type === type)] as const)
    .sort(([aType, a], [bType, b]) => b - a || aType.localeCompare(bType))
    .slice(0, TYPES_NAMED);
  const named = Object.fromEntries(commonest);

  return {
    totalNotifications: sum(() => true),
    unreadCount: withStatus('Unread'),
    readCount: withStatus('Read'),
    dismissedCount: withStatus('Dismissed'),
    archivedCount: withStatus('Archived'),
    byType: { ...named, Other: sum(({ type }) => !(type in named)) },
    byPriority: {
      Low: withPriority('Low'),
      Normal: withPriority('Normal'),
      High: withPriority('High'),
      Urgent: withPriority('Urgent'),
    },
  };
}
