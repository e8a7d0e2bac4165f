import { useBrowser } from './browser.ts';

/** As `useBrowser`, for the members' app. */
export function useApp(service) {
  const open = useBrowser(service);
  return (path, member = undefined) => open(path, member, 'localStorage');
}

export const dialog = (page) => page.getByRole('dialog');
export const card = (page, text) => page.locator('article.post', { hasText: text }).first();

/** Opens a menu, and picks from it. */
export async function pick(page, scope, menu, choice) {
  await scope.getByRole('button', { name: menu, exact: true }).first().press('Enter');
  await dialog(page).getByRole('button', { name: choice }).press('Enter');
}

export async function say(scope, label, text) {
  const box = scope.getByLabel(label, { exact: true });
  await box.fill(text);
  await box.press('Enter');
}

/** The next such write reaches the server, and its answer does not come back. */
export const loseAnswer = (page, address) =>
  page.route(address, (route) => route.fetch().then(() => route.abort()), { times: 1 });
