import { join } from 'node:path';
import { FFMPEG_MISSING, hasFfmpeg } from '../../platform/media/ffmpeg.ts';
import { requireImagePackages } from '../../platform/scorers/image.ts';
import type { Settings } from '../../platform/settings.ts';
import { attempt, type Finding, fine, warning } from './findings.ts';

const LOOPBACK = /^(127\.|localhost$|::1$)/;

/** Settings that are each valid, but are unlikely to be what was meant. */
export function checkSettings(settings: Settings): Finding[] {
  const { HOST, PUBLIC_URL, TRUST_PROXY, SMTP_URL, DATA_DIR } = settings;
  const isPublic = !LOOPBACK.test(HOST) || PUBLIC_URL !== undefined;
  const likelyProxies = LOOPBACK.test(HOST) ? ['127.0.0.1'] : ['10.0.0.1', '172.17.0.1', '192.168.0.1'];
  const isProxyTrusted = likelyProxies.some((address) => TRUST_PROXY(address, 0));
  const warnings = [
    !LOOPBACK.test(HOST) &&
      !PUBLIC_URL &&
      'Other machines can connect, but links to media may not work for them. Set PUBLIC_URL.',
    PUBLIC_URL?.startsWith('https:') &&
      !isProxyTrusted &&
      'Behind a proxy, all visitors share one rate limit. Set TRUST_PROXY to the number of proxies.',
    isPublic && !SMTP_URL && `Mail is only written to ${join(DATA_DIR, 'outbox')}. Set SMTP_URL to send it.`,
    settings.TURN_URLS.length > 0 && !settings.TURN_SECRET && 'TURN_URLS needs TURN_SECRET. Set it.',
    settings.MAINTENANCE_MODE && 'Only admins are served. Unset MAINTENANCE_MODE when the work is done.',
  ].filter((doubt) => typeof doubt === 'string');
  return warnings.length > 0
    ? warnings.map((text) => warning('settings', text))
    : [fine('settings', 'All are valid.')];
}

export async function checkPrograms(settings: Settings): Promise<Finding[]> {
  const ffmpeg = (await hasFfmpeg(settings.FFMPEG_PATH))
    ? fine('ffmpeg', 'ffmpeg and ffprobe run.')
    : warning('ffmpeg', `${FFMPEG_MISSING} Or name ffmpeg in FFMPEG_PATH.`);
  if (!settings.ContentModeration__Enabled) return [ffmpeg];
  const screening = await attempt('screening', async () => {
    requireImagePackages();
    return 'Its packages are installed.';
  });
  return [ffmpeg, screening];
}
