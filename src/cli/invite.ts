import { Command } from 'commander';
import pMap from 'p-map';
import { inviteMember } from '../commands/accounts/invitations.ts';
import { memberIdByEmail } from '../commands/accounts/members.ts';
import { newCommand } from '../commands/engine/command.ts';
import { errorMessage, isOutage, OperatorError } from '../platform/errors.ts';
import { MailboxUnavailable, MailRefused } from '../platform/mail/index.ts';
import { publicUrl } from '../platform/settings.ts';
import {
  type Choice,
  countInvitees,
  type Invitee,
  listInvitees,
} from '../projections/accounts/invitation-queries.ts';
import type { Services } from '../services.ts';
import { withProgress } from './progress.ts';
import { countArgument, counted, withKith } from './run.ts';
import { mirrorChanges } from './stores.ts';

const PAGE_SIZE = 500;
const MAILS_AT_ONCE = 4;

interface Options {
  readonly all?: boolean;
  readonly again?: boolean;
  readonly limit?: number;
  readonly dryRun?: boolean;
}

async function requireWaiting(services: Services, email: string): Promise<string> {
  const id = await memberIdByEmail(services, email.trim());
  if (!id) throw new OperatorError(`No member has the email ${email}.`);
  if (await countInvitees(services.db, { ids: [id], invitedBefore: services.clock.now() })) return id;
  throw new OperatorError(
    `${email} needs no invitation: they were not imported, are suspended, or have got in.`,
  );
}

/** Gives how many went. One address that takes no mail stops nothing, and a failing server stops all. */
async function send(services: Services, choice: Choice, most: number, signal: AbortSignal): Promise<number> {
  let sent = 0;
  let failure: unknown;
  await withProgress('Invitations', most, async (advance) => {
    async function invite(invitee: Invitee): Promise<void> {
      if (failure || signal.aborted) return;
      try {
        await inviteMember(newCommand(services, undefined), invitee);
        sent++;
        advance();
      } catch (error) {
        if (!(error instanceof MailRefused || error instanceof MailboxUnavailable)) failure ??= error;
        else console.log(`Not sent to ${invitee.email}. ${error.message}`);
      }
    }
    let page: Invitee[] = [];
    do {
      page = await listInvitees(services.db, choice, page.at(-1)?.id, Math.min(PAGE_SIZE, most - sent));
      await pMap(page, invite, { concurrency: MAILS_AT_ONCE });
    } while (page.length > 0 && !failure && !signal.aborted);
  });
  signal.throwIfAborted();
  if (!failure) return sent;
  if (!isOutage(failure)) throw failure;
  throw new OperatorError(
    `Stopped after ${counted(sent, 'invitation')}. ${errorMessage(failure)} Run it again for the rest.`,
  );
}

async function run(
  emails: string[],
  { all = false, again, limit = Infinity, dryRun }: Options,
): Promise<void> {
  if (all === emails.length > 0) throw new OperatorError('Give either emails or --all.');
  await withKith(['projector'], async (services, signal) => {
    const { settings, db, clock } = services;
    if (settings.SMTP_URL && !settings.PUBLIC_URL)
      throw new OperatorError(`Set PUBLIC_URL first, or the links would lead to ${publicUrl(settings)}.`);
    const ids = all ? undefined : await Promise.all(emails.map((email) => requireWaiting(services, email)));
    const choice = { ids, invitedBefore: again || ids ? clock.now() : undefined };
    const most = Math.min(limit, await countInvitees(db, choice));
    if (dryRun)
      return console.log(`Would send ${counted(most, 'invitation')}, with links to ${publicUrl(settings)}.`);

    const sent = await send(services, choice, most, signal);
    await mirrorChanges(services, settings);
    const where = settings.SMTP_URL ? '' : ' to the outbox folder, since SMTP_URL is not set';
    console.log(
      `Sent ${counted(sent, 'invitation')}${where}. Yet to be invited: ${await countInvitees(db, {})}.`,
    );
  });
}

export const inviteCommand: Command = new Command('invite')
  .description('mail imported members a link to choose a password')
  .argument('[emails...]', 'these members, even if they have been invited before')
  .option('--all', 'every imported member who has not been invited yet')
  .option('--again', 'with --all: also those who have been invited, and have not got in')
  .option('--limit <count>', "send no more than this, to keep within a provider's quota", countArgument)
  .option('--dry-run', 'only say how many would be sent')
  .action(run);
