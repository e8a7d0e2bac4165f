import { z } from 'zod';
import { chatPartnerIds } from '../../projections/chat/queries.ts';
import { visibleFriendIds } from '../../projections/presence/queries.ts';
import { flag } from '../../wire/fields.ts';
import { type HubPart, hubPart, method } from '../hub.ts';
import { presenceWithin } from './online.ts';

export const foreground: HubPart = hubPart({
  events: {},
  methods: {
    SetForeground: method({
      summary:
        'Says whether the member is looking at this connection, as is assumed at first. Messages and calls are pushed only while none is.',
      args: () => z.object({ isForeground: flag }),
      handle: ({ args, presence, connection }) => presence.setForeground(connection, args.isForeground),
    }),
  },
  connected: (connection, { presence }) => presence.arrive(connection, true),
  disconnected: (connection, { presence }) => presence.leave(connection),
});

export const friendPresence: HubPart = presenceWithin('friends', visibleFriendIds);
export const partnerPresence: HubPart = presenceWithin('chat partners', chatPartnerIds);
