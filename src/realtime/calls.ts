import { type HubPart, hubPart } from './hub.ts';

export const calls: HubPart = hubPart({ events: {} });
