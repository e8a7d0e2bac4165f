import { status } from '@grpc/grpc-js';
import { failure } from './messages.ts';

/** What is wrong with the server at the moment. */
export class Faults {
  /** A gRPC status with which every call is answered. */
  refusal;
  #answersToLose = [];
  #sendsBeforeStall = Number.POSITIVE_INFINITY;
  #stalled;
  #release;
  #dropConnections;

  constructor(dropConnections) {
    this.#dropConnections = dropConnections;
  }

  loseAnswers(count, how) {
    this.#answersToLose = Array(count).fill(how);
  }

  /** Asked after each write. `fail` ends the call with a status. */
  losesAnswer(fail) {
    const how = this.#answersToLose.shift();
    if (how === 'disconnect') this.#dropConnections();
    if (how === 'timeout') fail(failure(status.ABORTED, 'Operation timed out: CommitTimeout'));
    return how !== undefined;
  }

  stall(afterMessages) {
    this.#sendsBeforeStall = afterMessages;
    this.#stalled ??= new Promise((resolve) => {
      this.#release = resolve;
    });
  }

  resume() {
    this.#sendsBeforeStall = Number.POSITIVE_INFINITY;
    this.#stalled = undefined;
    this.#release?.();
  }

  async beforeCall() {
    if (this.#sendsBeforeStall <= 0) await this.#stalled;
  }

  async beforeSending() {
    if (this.#sendsBeforeStall-- <= 0) await this.#stalled;
  }
}
