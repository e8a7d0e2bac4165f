import { HubConnectionBuilder, LogLevel } from '@microsoft/signalr';
import { expect } from 'chai';
import { hubs } from '../../src/realtime/index.ts';
import { eventually } from './eventually.ts';

const open = new Set();

/** Connects the stock SignalR client, and records all that the hub sends, holding it to its schema. */
export async function connect(member, path = '/hubs/notification', options = {}) {
  const connection = new HubConnectionBuilder()
    .withUrl(member.origin() + path, { accessTokenFactory: () => member.token, ...options })
    .configureLogging(LogLevel.None)
    .build();
  const { events } = hubs.find(({ paths }) =>
    paths.some((each) => each.toLowerCase() === path.split('?')[0].toLowerCase()),
  );
  const received = [];
  for (const name of Object.keys(events))
    connection.on(name, (argument) => void received.push({ name, argument }));
  const closed = new Promise((resolve) => connection.onclose(resolve));
  await connection.start();
  open.add(connection);

  /** The arguments of the events of one name so far. */
  function all(name) {
    const values = received.filter((event) => event.name === name).map(({ argument }) => argument);
    for (const value of values) expect(events[name].safeParse(value).error, name).to.equal(undefined);
    return values;
  }

  /** Waits for an event of one name whose argument passes the test. */
  const heard = (name, test = () => true) =>
    eventually(() => {
      const matching = all(name).filter(test);
      expect(matching, `${name} among ${JSON.stringify(received)}`).not.to.have.length(0);
      return matching[0];
    });

  return {
    connection,
    received,
    all,
    heard,
    closed,
    invoke: (...call) => connection.invoke(...call),
    stop: () => connection.stop(),
  };
}

export async function closeHubs() {
  await Promise.all([...open].map((connection) => connection.stop()));
  open.clear();
}
