import { dataOf } from 'kith/client';
import { kith } from './session.ts';
import { createStore } from './store.ts';

const NAME = 'kith-site-name';

/** As on the last visit, until the server has answered. */
export const siteName = createStore(localStorage.getItem(NAME) ?? 'Kith');

export async function learnSiteName(): Promise<void> {
  const site = await dataOf(kith.GET('/api/mobile/bootstrap')).catch(() => undefined);
  if (!site) return;
  localStorage.setItem(NAME, site.siteName);
  siteName.set(site.siteName);
}
