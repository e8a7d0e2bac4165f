import type { Hubs } from './hub-types.ts';

export type HubPath = keyof Hubs;

/** The part of SignalR's `HubConnectionBuilder` that is needed, so that apps without hubs need no SignalR. */
export interface HubBuilder {
  withUrl(url: string, options: { accessTokenFactory(): Promise<string> }): unknown;
  build(): unknown;
}

type ArgumentsOf<Method> = Method extends (...args: infer Arguments) => unknown ? Arguments : never;
type ResultOf<Method> = Method extends (...args: never) => infer Result ? Result : never;

interface Typed<Events, Methods> {
  on<Name extends keyof Events>(name: Name, listener: (argument: Events[Name]) => void): void;
  off<Name extends keyof Events>(name: Name, listener?: (argument: Events[Name]) => void): void;
  invoke<Name extends keyof Methods>(
    name: Name,
    ...args: ArgumentsOf<Methods[Name]>
  ): Promise<ResultOf<Methods[Name]>>;
  send<Name extends keyof Methods>(name: Name, ...args: ArgumentsOf<Methods[Name]>): Promise<void>;
}

/** SignalR's connection, knowing one hub's events and methods. */
export type Hub<Path extends HubPath, Connection> = Omit<Connection, 'on' | 'off' | 'invoke' | 'send'> &
  Typed<Hubs[Path]['events'], Hubs[Path]['methods']>;
