import { expect } from 'chai';
import { dataOf } from '../support/client.ts';
import { marker } from '../support/service.ts';
import { PRIVACY, unwantedIn } from './leak-control-steps.ts';
import { MEMBERS } from './leak-histories.ts';
import { Model } from './leak-model.ts';
import { Outside } from './leak-outside.ts';
import { STEPS } from './leak-steps.ts';

/** Says which secrets are in a text, and shows each in its surroundings. */
export function leaksIn(text, secrets) {
  return [...secrets]
    .filter(([secret]) => text.includes(secret))
    .map(([secret, thing]) => {
      const at = text.indexOf(secret);
      return `${thing.name ?? `a ${thing.kind} by ${thing.author.name}`} in …${text.slice(Math.max(0, at - 80), at + 60)}…`;
    });
}

/** The members of one history, in the service and in the model. */
export class World {
  model = new Model();
  /** Every text holds this word, and every other word begins with it, so one search reaches them all. */
  topic = marker();
  /** Signed addresses of files, kept from when their holders could see them. */
  links = [];

  constructor(service, servers, admin) {
    Object.assign(this, { service, admin, outside: new Outside(service, servers) });
  }

  newWord = () => this.topic + marker();
  textWith = (word) => `${this.topic} ${word} #${this.topic} #${word}`;
  clientOf = (viewer) => viewer ?? this.service.anonymous;

  get viewers() {
    return [...this.model.members.filter(({ standing }) => standing === 'active'), this.admin, null];
  }

  async populate() {
    for (let index = 0; index < MEMBERS; index++) {
      const word = this.newWord();
      const member = await this.service.member('member', { fullName: word });
      const facts = {
        word,
        location: marker(),
        privacy: PRIVACY.Public,
        name: `member ${index}`,
        standing: 'active',
      };
      this.model.members.push(Object.assign(member, facts));
    }
    await Promise.all(
      this.model.members.map(async (member) => {
        await dataOf(member.put('/api/Authentication/update-about-info', { location: member.location }));
        await this.outside.readMailOf(member);
        await this.outside.listenAs(member);
      }),
    );
  }

  async withScreening(act) {
    this.service.services.overrideSettings({ ContentModeration__Enabled: true });
    try {
      await act();
      await this.service.settled();
    } finally {
      this.service.services.overrideSettings({});
    }
  }

  async keepLinksTo(item, address = `/api/Post/${item.id}`, linkIn = ({ media }) => media[0].url) {
    await this.service.settled();
    const viewers = this.viewers.filter(
      (each) => this.model.sees(each, item) && (each || item.kind === 'post'),
    );
    for (const viewer of viewers)
      this.links.push({ viewer, item, url: linkIn(await dataOf(this.clientOf(viewer).get(address))) });
  }

  async play({ act, by, other, audience, back }) {
    const { model } = this;
    const turn = {
      world: this,
      model,
      act,
      by: model.members[by],
      other: model.members[other],
      audience,
      back,
    };
    if (turn.by.standing !== 'active') return;
    this.#noteWhatIsKnown(turn);
    await STEPS[act](turn);
    await this.judgeSending(turn);
  }

  #noteWhatIsKnown(turn) {
    const { model } = this;
    turn.known = new Set(
      [...model.members, ...model.items].flatMap(({ id, word, mediaId, email }) => [
        id,
        word,
        mediaId,
        email,
      ]),
    );
    turn.before = new Map([...model.members, null].map((viewer) => [viewer, model.secretsFrom(viewer)]));
  }

  /** What a step sends may tell of what its recipient could see before it or can see after it. */
  async judgeSending(turn) {
    const { model, act, known, before } = turn;
    await this.service.settled();
    for (const { viewer, name, text, news, earlier } of await this.outside.collect()) {
      // Whoever was sent a post may be told that it has gone.
      const isRetraction = (secret, { id }) =>
        name === 'webhook' && secret === id && JSON.stringify(earlier).includes(id);
      const secrets = [...model.secretsFrom(viewer)]
        .filter(([, thing]) => !(name === 'webhook' && thing.isPublic?.()))
        .filter(
          ([secret, thing]) =>
            !isRetraction(secret, thing) && (before.get(viewer).has(secret) || !known.has(secret)),
        );
      expect(
        leaksIn(text, secrets),
        `sent by ${name} to ${viewer?.name ?? 'its receiver'} after ${act}`,
      ).to.deep.equal([]);
      if (name === 'hub') expect(unwantedIn(model, viewer, news), `sent after ${act}`).to.deep.equal([]);
    }
    this.#noteWhatIsKnown(turn);
  }
}
