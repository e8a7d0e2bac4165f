import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** The one in CHROMIUM_BIN, or else on PATH. */
export function launchChromium(...flags: string[]): Promise<Browser> {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = folders.flatMap((folder) => [join(folder, 'chromium'), join(folder, 'chromium-browser')]);
  const executablePath = process.env.CHROMIUM_BIN ?? onPath.find((each) => existsSync(each));
  assert(executablePath, 'There is no chromium on PATH. Install it, or set CHROMIUM_BIN.');
  return chromium.launch({ executablePath, args: [...FLAGS, ...flags] });
}
