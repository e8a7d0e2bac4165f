import { Command } from 'commander';
import { systemClock } from '../../platform/clock.ts';
import { errorMessage, OperatorError } from '../../platform/errors.ts';
import { readSettings, type Settings } from '../../platform/settings.ts';
import { overview } from '../overview.ts';
import { withStores } from '../stores.ts';
import { checkBacklog } from './backlog.ts';
import { type Finding, findingLine, problem } from './findings.ts';
import { checkMail } from './mail.ts';
import { checkPrograms, checkSettings } from './setup.ts';
import { checkStores } from './stores.ts';

function checkData(settings: Settings): Promise<Finding[]> {
  return withStores(settings, async (stores) => {
    const findings = await checkStores(stores, settings);
    const canReadLog = findings.some(({ subject, verdict }) => subject === 'event log' && verdict === 'ok');
    if (!canReadLog) return findings;
    return [
      ...findings,
      ...(await checkBacklog(stores)),
      ...(await overview(settings, stores.vault, systemClock.now())),
    ];
  }).catch((error: unknown) => [problem('stores', errorMessage(error))]);
}

async function examine(): Promise<Finding[]> {
  let settings: Settings;
  try {
    settings = readSettings(process.env);
  } catch (error) {
    return [problem('settings', errorMessage(error))];
  }
  const [programs, mail, data] = await Promise.all([
    checkPrograms(settings),
    checkMail(settings),
    checkData(settings),
  ]);
  return [...checkSettings(settings), ...programs, ...mail, ...data];
}

export const doctorCommand: Command = new Command('doctor')
  .option('--json', 'report as JSON')
  .action(async ({ json }: { json?: boolean }) => {
    const findings = await examine();
    const problems = findings.filter(({ verdict }) => verdict === 'problem').length;
    const report = { ok: problems === 0, findings };
    console.log(json ? JSON.stringify(report, null, 2) : findings.map(findingLine).join('\n'));
    if (!report.ok) throw new OperatorError(`Found ${problems} problem${problems === 1 ? '' : 's'}.`);
  });
