import { TOTP } from 'otpauth';
import { newCommand } from '../../src/commands/engine/command.ts';
import { SECOND } from '../../src/platform/clock.ts';
import { dataOf, statusOf } from './client.ts';
import { CLIENT_ID, startMultiTenantOidc, startOidc } from './oidc.ts';
import { marker, PASSWORD, useService } from './service.ts';
import { startSmtp } from './smtp.ts';

export const AUTH = '/api/Authentication';
export const NEW_PASSWORD = 'another long password';

/** A service with a mail server and three sign-in providers, and the steps that tests of accounts share. */
export function useAccounts() {
  let smtp;
  const providers = {};
  const kith = useService(async () => {
    const [acme, other] = await Promise.all([startOidc('acme', 'RS256'), startOidc('other')]);
    Object.assign(providers, { acme, other, tenants: await startMultiTenantOidc('tenants') });
    smtp = await startSmtp();
    const misnamed = `misnamed ${other.issuer}/elsewhere ${CLIENT_ID}`;
    return {
      SMTP_URL: smtp.url,
      OIDC_PROVIDERS: [acme.setting, other.setting, providers.tenants.setting, misnamed].join(';'),
    };
  });
  after(() => Promise.all([smtp, ...Object.values(providers)].map((server) => server.stop())));

  const ask = (path, body, headers) => kith.anonymous.post(`${AUTH}/${path}`, body, headers);
  const me = (member) => dataOf(member.get(`${AUTH}/me`));
  const isSignedIn = async (member) => (await statusOf(member.get(`${AUTH}/me`))) === 200;
  const logIn = ({ email }, password = PASSWORD) => ask('login', { email, password });
  const system = () => newCommand(kith.services, undefined);
  const seconds = () => Math.floor(kith.clock.now() / SECOND);

  async function links({ email }) {
    await kith.settled();
    const mails = smtp.received.filter(({ recipients }) => recipients.includes(email));
    return mails.flatMap(({ text }) => text.match(/http\S+\/account\/\S+/g) ?? []).map((url) => new URL(url));
  }

  async function resetToken(member) {
    await dataOf(ask('forgot-password', { email: member.email }));
    return (await links(member)).at(-1).searchParams.get('token');
  }

  async function told(member, type) {
    await kith.settled();
    const { items } = await dataOf(member.get('/api/notification/paged?pageSize=50'));
    return items.filter((item) => item.type === type);
  }
  const alerts = async (member) =>
    (await told(member, 'SecurityAlert')).map(({ actionData }) => JSON.parse(actionData).kind);

  /** `nextCode` moves the clock on a step, so that each code is a new one. */
  async function withTwoFactor(member) {
    const { secret } = await dataOf(member.post(`${AUTH}/setup-2fa`));
    const nextCode = () => {
      kith.clock.advance(30 * SECOND);
      return new TOTP({ secret }).generate({ timestamp: kith.clock.now().getTime() });
    };
    const { recoveryCodes } = await dataOf(member.post(`${AUTH}/enable-2fa`, { code: nextCode() }));
    return { secret, nextCode, recoveryCodes };
  }

  const idToken = (claims, provider = providers.acme) =>
    provider.idToken({ iat: seconds(), exp: seconds() + 3600, ...claims });
  const external = async (claims, client = kith.anonymous) =>
    client.post(`${AUTH}/external-login`, { provider: 'Acme', idToken: await idToken(claims) });
  const stranger = () => ({ sub: marker(), email: `${marker()}@example.com` });

  const refuseNextMail = () => smtp.answerNext('recipient', 451);

  return {
    kith,
    providers,
    ask,
    me,
    isSignedIn,
    logIn,
    system,
    seconds,
    links,
    resetToken,
    told,
    alerts,
    withTwoFactor,
    idToken,
    external,
    stranger,
    refuseNextMail,
  };
}
