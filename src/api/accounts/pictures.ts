import { changePicture, requireOneFile } from '../../commands/media.ts';
import { SLOTS, type Slot } from '../../domain/accounts/pictures.ts';
import { requireProfile } from '../../projections/accounts/queries.ts';
import { Profile, presentProfile } from '../../wire/accounts.ts';
import { noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

function routesFor(slot: Slot): Route[] {
  const name = slot.toLowerCase() as Lowercase<Slot>;
  return [
    route(`POST /api/Authentication/${name}`, {
      summary: `Set the caller's ${name}`,
      access: 'User',
      files: { field: 'file', most: () => 1 },
      reply: ok(Profile),
      async handle(call) {
        requireOneFile(call.files, 'file', 'image');
        await changePicture(call.command, slot, call.files);
        return presentProfile(call, await requireProfile(call.view, call.caller.id));
      },
    }),

    route(`DELETE /api/Authentication/${name}`, {
      summary: `Remove the caller's ${name}`,
      access: 'User',
      reply: noContent,
      handle: ({ command }) => changePicture(command, slot, []),
    }),
  ];
}

export const pictureRoutes: Route[] = SLOTS.flatMap(routesFor);
