import { createServer } from 'node:http';
import { expect } from 'chai';
import { presenceOf } from '../../src/platform/cluster/presence.ts';
import { hubs } from '../../src/realtime/index.ts';
import { dataOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { connect } from '../support/hubs.ts';
import { serve } from '../support/loopback.ts';

/** Where webhooks are delivered. */
export async function startReceiver() {
  const received = [];
  const server = await serve(createServer(), (_request, body) => {
    received.push(JSON.parse(body));
    return { json: {} };
  });
  return { ...server, received, url: `http://127.0.0.1:${server.port}/` };
}

/** All that the service sends of its own accord, by whom it reaches. */
export class Outside {
  #channels = [];
  #promised = [];
  #hubs = new Map();

  constructor(service, servers) {
    Object.assign(this, { service, servers });
    // A webhook may know no more than a visitor without a token.
    this.#watch(null, 'webhook', () => servers.hook.received);
  }

  #watch(viewer, name, read) {
    this.#channels.push({ viewer, name, read, judged: 0 });
  }

  async #openHubs(member) {
    const opened = new Map();
    this.#hubs.set(member, opened);
    for (const { paths, methods } of hubs) {
      const hub = await connect(member, paths[0]);
      if (methods.SetForeground) await hub.invoke('SetForeground', false);
      this.#watch(member, 'hub', () => hub.received);
      opened.set(paths[0], hub);
    }
  }

  chatHubOf = (member) => this.#hubs.get(member).get('/hubs/chat');

  /** Goes offline, and comes online again. */
  async reconnect(member) {
    await Promise.all([...this.#hubs.get(member).values()].map((hub) => hub.stop()));
    const presence = () => presenceOf(this.service.services.db, member.id);
    await eventually(async () => expect((await presence()).connectedUntil).to.equal(null));
    await this.service.settled();
    await this.#openHubs(member);
  }

  /** Opens every hub, and registers a browser and a phone. */
  async listenAs(member) {
    await this.#openHubs(member);
    const browser = this.servers.web.subscribe(this.service.services.push.browser.publicKey);
    const phone = this.servers.expo.install();
    await dataOf(member.post('/api/push-subscriptions', browser.subscription));
    await dataOf(member.post('/api/push-subscriptions/expo', { token: phone.token }));
    this.#watch(member, 'push', () => browser.received);
    this.#watch(member, 'push', () => phone.received);
  }

  /** Only a verified address gets notifications. */
  async readMailOf(member) {
    const mailbox = () =>
      this.servers.smtp.received.filter(({ recipients }) => recipients.includes(member.email));
    await dataOf(member.post('/api/Authentication/send-verification-email'));
    await this.service.settled();
    const [, token] = /token=([^\s&]+)/.exec(mailbox().at(-1).text);
    await dataOf(member.post('/api/Authentication/verify-email', { token: decodeURIComponent(token) }));
    this.#watch(member, 'mail', mailbox);
  }

  sentTo(viewer, name) {
    return this.#channels
      .filter((channel) => channel.viewer === viewer && channel.name === name)
      .flatMap(({ read }) => read());
  }

  /** Nothing is due to a member who is suspended or gone. */
  expectTold(viewer, text, names) {
    if (viewer && viewer.standing !== 'active') return;
    this.#promised.push(...names.map((name) => ({ viewer, text, name })));
  }

  /** Waits for what is due, and gives all that has come since the last time. */
  async collect() {
    for (const { viewer, text, name } of this.#promised.splice(0)) {
      const isThere = () => JSON.stringify(this.sentTo(viewer, name)).includes(text);
      await eventually(() => expect(isThere(), `${viewer?.name} is told by ${name}`).to.equal(true));
    }
    return this.#channels
      .filter(({ read, judged }) => read().length > judged)
      .map((channel) => {
        const [earlier, news] = [
          channel.read().slice(0, channel.judged),
          channel.read().slice(channel.judged),
        ];
        channel.judged += news.length;
        return { viewer: channel.viewer, name: channel.name, text: JSON.stringify(news), news, earlier };
      });
  }
}
