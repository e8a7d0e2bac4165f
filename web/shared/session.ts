import { createKith, dataOf, type KithClient, type Tokens } from 'kith/client';
import { isPassing } from './errors.ts';
import { createStore } from './store.ts';

const TOKENS = 'kith-tokens';
const SIGNING_OUT = 'kith-signing-out';
const SIGN_OUT_AGAIN_MS = 5000;

export const sessionState = createStore<'signedOut' | 'signedIn' | 'signingOut'>('signedOut');

export const kith: KithClient = createKith({ url: location.origin, onTokens: keepTokens });
let storage: Storage;

/** Drafts and unsent messages are not for whoever sits down next. */
export function forgetUnsent(): void {
  for (const key of Object.keys(sessionStorage))
    if (![TOKENS, SIGNING_OUT].includes(key)) sessionStorage.removeItem(key);
}

function announce(): void {
  if (!kith.tokens()) sessionState.set('signedOut');
  else sessionState.set(storage.getItem(SIGNING_OUT) ? 'signingOut' : 'signedIn');
  if (sessionState.get() === 'signingOut') forgetUnsent();
}

function keepTokens(tokens: Tokens | undefined): void {
  if (tokens) storage.setItem(TOKENS, JSON.stringify(tokens));
  else for (const key of [TOKENS, SIGNING_OUT]) storage.removeItem(key);
  announce();
}

function readTokens(): void {
  const tokens: Tokens | null = JSON.parse(storage.getItem(TOKENS) ?? 'null');
  kith.setTokens(tokens ?? undefined);
  announce();
}

/** Call it first. `sessionStorage` keeps a session for one tab, and `localStorage` for all tabs and visits. */
export function startSession(keptIn: Storage): void {
  storage = keptIn;
  readTokens();
  addEventListener('storage', ({ storageArea, key }) => {
    if (storageArea === storage && [TOKENS, SIGNING_OUT, null].includes(key)) readTokens();
  });
  addEventListener('online', endSession);
  void endSession();
}

/** The tokens are kept until the server has ended the session, since nothing else could end it. */
async function endSession(): Promise<void> {
  if (sessionState.get() !== 'signingOut') return;
  try {
    await dataOf(kith.POST('/api/Authentication/logout', { body: {} }));
  } catch (error) {
    if (isPassing(error)) return void setTimeout(endSession, SIGN_OUT_AGAIN_MS);
    if (sessionState.get() !== 'signingOut') return;
    keepTokens(undefined);
    readTokens();
  }
}

export function signOut(): Promise<void> {
  storage.setItem(SIGNING_OUT, 'true');
  announce();
  return endSession();
}
