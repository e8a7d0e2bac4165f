import { z } from 'zod';
import { changePreferences } from '../../commands/notifications.ts';
import { preferences } from '../../domain/notifications/preferences.ts';
import { preferencesOf } from '../../projections/notifications/queries.ts';
import { flag, timeOfDay, timeZone } from '../../wire/fields.ts';
import { ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const Preferences = preferences.meta({ id: 'Preferences' });

export const preferenceRoutes: Route[] = [
  route('GET /api/Notification/settings', {
    summary: "The caller's notification preferences",
    access: 'User',
    aliases: ['GET /api/Notification'],
    reply: ok(Preferences),
    handle: ({ view, caller }) => preferencesOf(view.db, caller.id),
  }),

  route('PUT /api/Notification/settings', {
    summary: 'Change notification preferences',
    description: 'Changes only the fields that are sent.',
    access: 'User',
    aliases: ['PUT /api/Notification'],
    body: z
      .object({
        friendRequestNotifications: flag,
        postReactionNotifications: flag,
        commentNotifications: flag,
        messageNotifications: flag,
        emailNotifications: flag,
        pushNotifications: flag,
        quietHoursEnabled: flag,
        quietHoursStart: timeOfDay,
        quietHoursEnd: timeOfDay,
        timeZone,
      })
      .partial(),
    reply: ok(Preferences),
    async handle({ command, view, caller, body }) {
      await changePreferences(command, body);
      return preferencesOf(view.db, caller.id);
    },
  }),
];
