import { type HubPart, hubPart } from '../hub.ts';

export const foreground: HubPart = hubPart({ events: {} });
export const friendPresence: HubPart = hubPart({ events: {} });
export const partnerPresence: HubPart = hubPart({ events: {} });
