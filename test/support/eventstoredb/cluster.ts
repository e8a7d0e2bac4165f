import { startDouble } from './double.ts';
import { Log } from './log.ts';

const ELECTION_MS = 400;

/** Doubles that share a log. When the leader is lost, the others go on naming it until they have elected another. */
export async function startDoubleNodes(size, options) {
  const log = new Log();
  const doubles = await Promise.all(Array.from({ length: size }, () => startDouble({ ...options, log })));
  let leader;
  let election = Promise.resolve();

  function elect(winner) {
    leader = winner;
    for (const node of nodes) node === winner ? node.lead() : node.deferTo(winner);
  }

  function lose(node) {
    if (node !== leader || size === 1) return;
    const successor = nodes[(nodes.indexOf(node) + 1) % size];
    election = new Promise((resolve) => setTimeout(resolve, ELECTION_MS)).then(() => elect(successor));
  }

  const nodes = doubles.map((double) => {
    const node = {
      ...double,
      goDown: () => double.goDown().then(() => lose(node)),
      stall() {
        double.stall();
        lose(node);
      },
      resign() {
        for (const each of nodes) each.deferTo(undefined);
        lose(node);
      },
    };
    return node;
  });
  elect(nodes[0]);
  return {
    nodes,
    leader: () => election.then(() => leader),
    stop: () => Promise.all(doubles.map((double) => double.stop())),
  };
}
