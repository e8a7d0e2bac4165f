import { findSubject, type Pointer } from '../../commands/moderation/moderation.ts';
import { recordFinding } from '../../commands/moderation/reports.ts';
import { derivedId } from '../../domain/ids.ts';
import * as Moderation from '../../domain/moderation/moderation.ts';
import { publicUrl } from '../../platform/settings.ts';
import { findAddressee } from '../../projections/accounts/queries.ts';
import { requireCase } from '../../projections/moderation/queries.ts';
import type { Job } from '../engine/worker.ts';
import { sendMail } from '../mail.ts';
import { assess } from './assess.ts';

/** While a scorer fails, the item stays held and the job keeps coming back. */
export const screenItem: Job<Pointer & { revision: number; authorId?: string }> = {
  name: 'screen-item',
  lane: 'screening',
  whose: ({ authorId }) => authorId,
  onRestore: 'keep',
  maxAttempts: 1000,
  async run({ revision, authorId: _, ...pointer }, command) {
    const subject = await findSubject(command.services.db, pointer);
    if (subject?.screening !== 'Pending' || subject.revision !== revision) return;
    const assessment = await assess(command.services, subject);
    const target = { ...pointer, ownerId: subject.ownerId };
    await recordFinding(command, target, subject, (state) =>
      Moderation.screen(state, target, revision, assessment),
    );
  },
};

/** The mail does not quote the content: a mailbox is beyond the reach of deletion. */
export const sendAlertMail: Job<{ alertId: string; adminId: string }> = {
  name: 'send-alert-mail',
  lane: 'mail',
  onRestore: 'drop',
  async run({ alertId, adminId }, { services, view }) {
    const { target_type, target_id, owner_id, severity, reasons } = await requireCase(view, alertId);
    const admin = await findAddressee(services.db, { id: adminId });
    if (!admin || adminId === owner_id) return;
    await sendMail(services, {
      id: derivedId(alertId, adminId),
      to: admin.email,
      memberId: adminId,
      subject: `Content alert: ${Moderation.SEVERITIES[severity]} severity`,
      paragraphs: [`Screening flagged ${target_type.toLowerCase()} ${target_id} for: ${reasons.join(', ')}.`],
      action: {
        label: 'Review the alert',
        url: `${publicUrl(services.settings)}/admin/moderation?queue=alerts`,
      },
    });
  },
};
