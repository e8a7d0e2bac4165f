import { EventEmitter } from 'node:events';

/** Names a kind of message and carries its type. */
export interface Topic<Message> {
  readonly name: string;
  readonly message?: Message;
}

/** Carries what is not worth an event, to whoever listens at that moment. Messages are plain JSON. */
export interface Bus {
  publish<Message>(topic: Topic<Message>, message: Message): Promise<void>;
  subscribe<Message>(topic: Topic<Message>, listener: (message: Message) => void): void;
}

export function inProcessBus(): Bus {
  const emitter = new EventEmitter();
  return {
    publish: async (topic, message) => void emitter.emit(topic.name, message),
    subscribe: (topic, listener) => void emitter.on(topic.name, listener),
  };
}
