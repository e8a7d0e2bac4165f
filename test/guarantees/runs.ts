/** How many random cases to play: a few in CI, and that many times KITH_LONG_RUNS if it is set. */
export const runs = (few) => few * Number(process.env.KITH_LONG_RUNS || 1);

export const isLongRun = Boolean(process.env.KITH_LONG_RUNS);

/** Fixed in CI. A long run takes a new one, which its title prints; KITH_SEED plays it again. */
export const seed = Number(process.env.KITH_SEED || (isLongRun ? Date.now() % 2 ** 31 : 1));
