import { z } from 'zod';
import { changeSettings, readLiveSettings } from '../../commands/admin/live-settings.ts';
import type { Services } from '../../services.ts';
import { addressRanges, domains } from '../../wire/blocklists.ts';
import { ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const entries = z.array(z.string());
const Blocklists = z
  .object({ emailDomains: entries, addressRanges: entries, linkDomains: entries })
  .meta({ id: 'Blocklists' });

async function readBlocklists(services: Services): Promise<z.output<typeof Blocklists>> {
  const { blockedEmailDomains, blockedAddressRanges, blockedLinkDomains } = await readLiveSettings(services);
  return {
    emailDomains: blockedEmailDomains,
    addressRanges: blockedAddressRanges,
    linkDomains: blockedLinkDomains,
  };
}

export const blocklistRoutes: Route[] = [
  route('GET /api/Moderation/blocklists', {
    summary: 'The email domains and addresses that cannot sign up, and the domains that nobody can link to',
    access: 'Moderator',
    reply: ok(Blocklists),
    handle: ({ command }) => readBlocklists(command.services),
  }),

  route('PUT /api/Moderation/blocklists', {
    summary: 'Replace the blocklists that are sent',
    description: 'A domain covers those beneath it.',
    access: 'Moderator',
    body: z.object({ emailDomains: domains, addressRanges, linkDomains: domains }).partial(),
    reply: ok(Blocklists),
    async handle({ command, body }) {
      await changeSettings(command, {
        ...(body.emailDomains && { blockedEmailDomains: body.emailDomains }),
        ...(body.addressRanges && { blockedAddressRanges: body.addressRanges }),
        ...(body.linkDomains && { blockedLinkDomains: body.linkDomains }),
      });
      return readBlocklists(command.services);
    },
  }),
];
