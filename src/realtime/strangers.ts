import { type HubPart, hubPart } from './hub.ts';

export const strangers: HubPart = hubPart({ events: {} });
