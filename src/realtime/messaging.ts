import { type HubPart, hubPart } from './hub.ts';

export const messaging: HubPart = hubPart({ events: {} });
