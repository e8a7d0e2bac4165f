import { z } from 'zod';
import { flag } from '../../api/shapes/fields.ts';
import { chatPartnerIds } from '../../projections/chat/queries.ts';
import { visibleFriendIds } from '../../projections/presence/queries.ts';
import { type HubPart, hubPart, method } from '../hub.ts';
import { attendanceOf } from './attendance.ts';
import { presenceWithin } from './online.ts';

export const foreground: HubPart = hubPart({
  events: {},
  methods: {
    SetForeground: method({
      summary:
        'Says whether the member is looking at this connection, as is assumed at first. Messages and calls are pushed only while none is.',
      args: () => z.object({ isForeground: flag }),
      handle: ({ args, command, connection }) =>
        attendanceOf(command.services).setForeground(connection, args.isForeground),
    }),
  },
  connected: (connection, { services }) => attendanceOf(services).arrive(connection, true),
  disconnected: (connection, { services }) => attendanceOf(services).leave(connection),
});

export const friendPresence: HubPart = presenceWithin('friends', visibleFriendIds);
export const partnerPresence: HubPart = presenceWithin('chat partners', chatPartnerIds);
