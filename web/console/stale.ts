interface Shown<Item> {
  readonly item: Item;
  readonly load: () => Promise<Item>;
  readonly reload: () => Promise<unknown>;
}

/** Writes only if `fields` are still as shown, so that nobody overrules what they have not seen. */
export async function ifAsShown<Item>(
  { item, load, reload }: Shown<Item>,
  fields: readonly (keyof Item)[],
  write: () => Promise<unknown>,
): Promise<void> {
  try {
    const current = await load();
    if (fields.some((field) => JSON.stringify(item[field]) !== JSON.stringify(current[field])))
      throw new Error('Someone has changed this since it was loaded. Look at it again first.');
    await write();
  } finally {
    await reload();
  }
}
