import { join } from 'node:path';
import { expect } from 'chai';
import { launchChromium } from './chromium.ts';

const SIZES = { desktop: { width: 1280, height: 800 }, phone: { width: 360, height: 740 } };

const mistyping = new WeakSet();
/** From now on, this page may get a 400. */
export const mistype = (page) => mistyping.add(page);

/**
 * A browser for one `describe`. A test fails if a script throws, breaks the content policy,
 * calls another origin, or gets a 400 or a 500.
 */
export function useBrowser(service) {
  let browser;
  const faults = [];
  before(async () => {
    browser = await launchChromium();
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).to.deep.equal([]);
  });
  after(() => browser?.close());

  /** With a member, it is signed in as them, in the storage that the app uses. */
  return async function open(path, member = undefined, storage = 'sessionStorage') {
    const page = await (await browser.newContext({ viewport: SIZES.desktop })).newPage();
    page.setDefaultTimeout(20_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'request',
      (request) =>
        request.url().includes(service.url) ||
        /^(data|blob):/.test(request.url()) ||
        faults.push(request.url()),
    );
    page.on('response', (response) => {
      if (response.status() === 500 || (response.status() === 400 && !mistyping.has(page)))
        faults.push(`${response.status()} from ${response.url()}`);
    });
    page.on('console', (line) => /Content.Security/i.test(line.text()) && faults.push(line.text()));
    page.on('dialog', (dialog) => dialog.accept());
    if (member) {
      const tokens = JSON.stringify({ token: member.token, refreshToken: member.refreshToken });
      await page.addInitScript(`${storage}.seeded ??= ${storage}['kith-tokens'] = ${JSON.stringify(tokens)}`);
    }
    await page.goto(service.url + path);
    return page;
  };
}

export const sees = (scope, text) => scope.getByText(text).first().waitFor();
export const button = (scope, name) => scope.getByRole('button', { name, exact: true }).first();
/** By keyboard. */
export const press = (scope, name) => button(scope, name).press('Enter');
export const follow = (scope, name) => scope.getByRole('link', { name, exact: true }).first().press('Enter');
export const fill = (scope, label, text) => scope.getByLabel(label, { exact: true }).fill(text);

/** Checks that the screen fits a phone. With SCREENSHOTS set to a folder, it saves both widths there. */
export async function inspect(page, name) {
  const folder = process.env.SCREENSHOTS;
  for (const [size, colorScheme] of [
    ['phone', 'dark'],
    ['desktop', 'light'],
  ]) {
    await page.setViewportSize(SIZES[size]);
    const width = await page.evaluate('document.documentElement.scrollWidth');
    expect(width, `the width of ${name} on a ${size}`).to.be.at.most(SIZES[size].width);
    if (!folder) continue;
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(folder, `${name}-${size}.png`) });
  }
}
