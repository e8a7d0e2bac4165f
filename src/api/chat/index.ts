import type { Route } from '../http/route.ts';
import { conversationRoutes } from './conversations.ts';
import { groupRoutes } from './groups.ts';
import { messageRoutes } from './messages.ts';

export const chatRoutes: Route[] = [...messageRoutes, ...conversationRoutes, ...groupRoutes];
