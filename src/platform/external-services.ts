import { join } from 'node:path';
import type { Shutdown } from './concurrency/background.ts';
import { keptSecret } from './crypto/secrets.ts';
import { createOutbound, type Outbound } from './http/outbound.ts';
import { createMailer, type Mailer } from './mail/index.ts';
import { type BrowserSender, createBrowserSender, newVapidKey } from './push/browser.ts';
import { createExpoSender, type ExpoSender } from './push/expo.ts';
import { vapidSubject } from './push/vapid.ts';
import type { EndpointScorer } from './scorers/endpoint.ts';
import { createImageScorer, type ImageScorer, requireImagePackages } from './scorers/image.ts';
import type { Settings } from './settings.ts';

/** The ways to other people's services, and to the models that screen content. */
export interface ExternalServices {
  readonly mailer: Mailer;
  readonly outbound: Outbound;
  readonly push: { readonly browser: BrowserSender; readonly expo: ExpoSender };
  readonly scorers: { readonly image: ImageScorer; readonly endpoint: EndpointScorer | undefined };
}

async function scorersFor(settings: Settings, shutdown: Shutdown): Promise<ExternalServices['scorers']> {
  if (settings.ContentModeration__Enabled) requireImagePackages();
  const {
    ContentModeration__BaseUrl: baseUrl,
    ContentModeration__ApiKey: apiKey,
    ContentModeration__Model: model,
  } = settings;
  return {
    image: shutdown.add(createImageScorer()),
    endpoint: baseUrl
      ? (await import('./scorers/endpoint.ts')).createEndpointScorer({ baseUrl, apiKey, model })
      : undefined,
  };
}

export async function openExternalServices(
  settings: Settings,
  shutdown: Shutdown,
): Promise<ExternalServices> {
  const { DATA_DIR } = settings;
  const outbound = createOutbound({
    allowPrivate: settings.OUTBOUND_ALLOW_PRIVATE,
    ca: settings.OUTBOUND_CA,
  });
  const privateKey =
    settings.VAPID_PRIVATE_KEY ?? (await keptSecret(DATA_DIR, 'VAPID_PRIVATE_KEY', newVapidKey));
  return {
    mailer: createMailer({
      from: settings.MAIL_FROM,
      smtpUrl: settings.SMTP_URL,
      folder: join(DATA_DIR, 'outbox'),
    }),
    outbound,
    push: {
      browser: createBrowserSender({ outbound, privateKey, subject: vapidSubject(settings) }),
      expo: createExpoSender({ baseUrl: settings.EXPO_BASE_URL, accessToken: settings.EXPO_ACCESS_TOKEN }),
    },
    scorers: await scorersFor(settings, shutdown),
  };
}
