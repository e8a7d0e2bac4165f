import type { Hub } from './hub.ts';
import { notificationHub } from './notifications.ts';

export const hubs: readonly Hub[] = [notificationHub];
