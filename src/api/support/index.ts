import type { Route } from '../http/route.ts';
import { contactRoutes } from './contact.ts';
import { ticketCommentRoutes } from './ticket-comments.ts';
import { ticketRoutes } from './tickets.ts';

export const supportRoutes: Route[] = [...ticketRoutes, ...ticketCommentRoutes, ...contactRoutes];
