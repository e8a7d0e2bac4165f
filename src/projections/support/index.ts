import type { Projection } from '../engine/projection.ts';
import { contactProjection } from './contact.ts';
import { ticketsProjection } from './tickets.ts';

export const supportProjections: Projection[] = [ticketsProjection, contactProjection];
