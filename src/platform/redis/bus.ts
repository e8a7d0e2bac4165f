import { SECOND } from '../clock.ts';
import { type Bus, inProcessBus, messagesLost, type Topic } from '../cluster/bus.ts';
import { keepRunning, pause, type Stoppable } from '../concurrency/background.ts';
import { newId } from '../ids.ts';
import type { Logger } from '../logger.ts';
import { type Queryable, sql } from '../postgres/database.ts';
import { type Wakeups, wakeOthers } from '../postgres/wakeups.ts';
import type { RedisLink } from './client.ts';

interface Envelope {
  readonly sender: string;
  readonly name: string;
  readonly message: unknown;
}

const LOSS = 'bus-loss';

/**
 * A node's own listeners are told directly, so they hear with or without Redis. What Redis fails to carry
 * is not sent again, but every node that may have missed something is told so.
 */
export class RedisBus implements Bus, Stoppable {
  readonly #own = inProcessBus();
  readonly #id = newId();
  readonly #link: RedisLink;
  readonly #channel: string;
  #watcher: Stoppable | undefined;
  #isListening = false;
  #mayHaveMissed = false;
  #failedToSend = false;
  readonly subscribe: Bus['subscribe'] = this.#own.subscribe;

  private constructor(link: RedisLink) {
    this.#link = link;
    this.#channel = `${link.prefix}bus`;
    link.subscriber.on('message', (_channel: string, json: string) => {
      const { sender, name, message }: Envelope = JSON.parse(json);
      if (sender !== this.#id) void this.#own.publish({ name }, message);
    });
    link.subscriber.on('close', () => {
      this.#isListening = false;
      this.#mayHaveMissed = true;
    });
  }

  static async open(link: RedisLink, db: Queryable, wakeups: Wakeups, logger: Logger): Promise<RedisBus> {
    const bus = new RedisBus(link);
    wakeups.on(LOSS, () => {
      bus.#mayHaveMissed = true;
    });
    await bus.#listen();
    bus.#watcher = keepRunning('watching the bus', logger, (signal) => bus.#watch(db, signal));
    return bus;
  }

  get isConnected(): boolean {
    return this.#isListening && this.#link.commands.status === 'ready';
  }

  async publish<Message>(topic: Topic<Message>, message: Message): Promise<void> {
    await this.#own.publish(topic, message);
    const envelope: Envelope = { sender: this.#id, name: topic.name, message };
    await this.#link.commands.publish(this.#channel, JSON.stringify(envelope)).catch(() => {
      this.#failedToSend = true;
    });
  }

  async stop(): Promise<void> {
    await this.#watcher?.stop();
  }

  /** Subscribing again changes nothing, so it also serves to find a connection that has gone silent. */
  async #listen(): Promise<void> {
    this.#isListening = await this.#link.subscriber.subscribe(this.#channel).then(
      () => true,
      () => false,
    );
  }

  async #watch(db: Queryable, signal: AbortSignal): Promise<void> {
    for (await pause(SECOND, signal); !signal.aborted; await pause(SECOND, signal)) {
      await this.#listen();
      if (this.#mayHaveMissed || !this.#isListening) {
        this.#mayHaveMissed = !this.#isListening;
        await this.#own.publish(messagesLost, {});
      }
      if (this.#failedToSend) await this.#reportLoss(db);
    }
  }

  /** Through the database: the others may still reach Redis, and so suspect nothing. */
  async #reportLoss(db: Queryable): Promise<void> {
    this.#failedToSend = false;
    await db.query(sql`select ${wakeOthers(LOSS, sql`0`)}`).catch((error: unknown) => {
      this.#failedToSend = true;
      throw error;
    });
  }
}
