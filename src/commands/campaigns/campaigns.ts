import * as Campaign from '../../domain/campaigns/campaign.ts';
import { invalid } from '../../domain/refusal.ts';
import { type CampaignRow, requireCampaign } from '../../projections/campaigns/queries.ts';
import { countAudience } from '../../projections/campaigns/recipient-queries.ts';
import { type Command, idFor } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';

/** Gives the campaign as it is afterwards. */
async function changeCampaign(
  command: Command,
  id: string,
  decide: (state: Campaign.State) => Campaign.Event[],
): Promise<CampaignRow> {
  await execute(command, Campaign.stream(id), decide);
  return requireCampaign(command.services.db, id);
}

export function draftCampaign(command: Command, content: Campaign.NewCampaign): Promise<CampaignRow> {
  const id = idFor(command, 'campaign');
  return changeCampaign(command, id, (state) => Campaign.draft(state, id, command.actorId, content));
}

export function editCampaign(
  command: Command,
  id: string,
  content: Campaign.NewCampaign,
): Promise<CampaignRow> {
  return changeCampaign(command, id, (state) => Campaign.edit(state, content));
}

export function scheduleCampaign(command: Command, id: string, sendAt: Date): Promise<CampaignRow> {
  return changeCampaign(command, id, (state) => {
    if (sendAt <= command.now) throw invalid('sendAt', 'This must be in the future.');
    return Campaign.schedule(state, sendAt);
  });
}

export async function sendCampaignNow(command: Command, id: string): Promise<CampaignRow> {
  const { db } = command.services;
  const audienceSize = await countAudience(db, await requireCampaign(db, id));
  return changeCampaign(command, id, (state) => Campaign.sendNow(state, command.now, audienceSize));
}

export function unscheduleCampaign(command: Command, id: string): Promise<CampaignRow> {
  return changeCampaign(command, id, Campaign.unschedule);
}

export function cancelCampaign(command: Command, id: string): Promise<CampaignRow> {
  return changeCampaign(command, id, Campaign.cancel);
}

export function resumeCampaign(command: Command, id: string): Promise<CampaignRow> {
  return changeCampaign(command, id, Campaign.resume);
}

export async function deleteCampaign(command: Command, id: string): Promise<void> {
  await execute(command, Campaign.stream(id), Campaign.remove);
}
