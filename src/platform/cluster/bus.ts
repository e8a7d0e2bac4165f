import { EventEmitter } from 'node:events';

/** Names a kind of message and carries its type. */
export interface Topic<Message> {
  readonly name: string;
  readonly message?: Message;
}

/** Heard, about once a second at most, by a node that messages from other nodes may have failed to reach. */
export const messagesLost: Topic<object> = { name: 'messages lost' };

/** Carries what is not worth an event, to whoever listens at that moment. Messages are plain JSON. */
export interface Bus {
  /** False while it reaches this node's listeners only. */
  readonly isConnected: boolean;
  publish<Message>(topic: Topic<Message>, message: Message): Promise<void>;
  subscribe<Message>(topic: Topic<Message>, listener: (message: Message) => void): void;
}

export function inProcessBus(): Bus {
  const emitter = new EventEmitter();
  return {
    isConnected: true,
    publish: async (topic, message) => void emitter.emit(topic.name, message),
    subscribe: (topic, listener) => void emitter.on(topic.name, listener),
  };
}
