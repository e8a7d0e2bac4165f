import { KithError } from './errors.ts';

/** Plain data, to be stored as JSON between runs. */
export interface Tokens {
  readonly token: string;
  /** Without one, the token is used until it is refused. */
  readonly refreshToken?: string;
  /** In milliseconds since 1970, by this device's clock. */
  readonly renewAt?: number;
}

/** What signing in and refreshing give. */
export interface Grant {
  readonly token: string;
  readonly refreshToken: string;
  readonly expiresIn: number;
}

/** The share of a token's life after which it is replaced. */
const RENEW_AFTER = 0.9;

/** Holds one member's tokens, and keeps them fresh. */
export class Session {
  readonly #exchange: (refreshToken: string) => Promise<Grant>;
  readonly #onChange: ((tokens: Tokens | undefined) => void) | undefined;
  #tokens: Tokens | undefined;
  #renewal: Promise<void> | undefined;
  #signIns = 0;

  constructor(
    exchange: (refreshToken: string) => Promise<Grant>,
    tokens?: Tokens,
    onChange?: (tokens: Tokens | undefined) => void,
  ) {
    this.#exchange = exchange;
    this.#tokens = tokens;
    this.#onChange = onChange;
  }

  get tokens(): Tokens | undefined {
    return this.#tokens;
  }

  /** Changes with each sign-in, so that one member's call is never sent again in another's name. */
  get signIns(): number {
    return this.#signIns;
  }

  begin(grant: Grant): void {
    this.#signIns++;
    this.#keep(grant);
  }

  /** Whoever hands them over knows of them already, so nobody is told. */
  adopt(tokens: Tokens | undefined): void {
    this.#signIns++;
    this.#tokens = tokens;
  }

  forget(): void {
    if (this.#tokens) this.#set(undefined);
  }

  /** The access token, renewed first if it is about to expire. */
  async accessToken(): Promise<string | undefined> {
    const isDue = Date.now() >= (this.#tokens?.renewAt ?? Number.POSITIVE_INFINITY);
    // If the renewal fails the old token may still work; if it does not, the call's 401 tries again.
    if (isDue) await this.#renew().catch(() => undefined);
    return this.#tokens?.token;
  }

  /** A token in place of one that was refused, if there is any to be had. */
  async replacementFor(refused: string): Promise<string | undefined> {
    if (this.#tokens?.token === refused) await this.#renew();
    return this.#tokens?.token;
  }

  /** Calls that need it at the same time share one renewal. */
  #renew(): Promise<void> {
    this.#renewal ??= this.#refresh().finally(() => {
      this.#renewal = undefined;
    });
    return this.#renewal;
  }

  async #refresh(): Promise<void> {
    const old = this.#tokens;
    const grant = old?.refreshToken && (await this.#exchange(old.refreshToken).catch(unlessEnded));
    // Someone signed in or out meanwhile, and that stands.
    if (this.#tokens !== old) return;
    if (grant) this.#keep(grant);
    else this.forget();
  }

  #keep({ token, refreshToken, expiresIn }: Grant): void {
    this.#set({ token, refreshToken, renewAt: Date.now() + expiresIn * 1000 * RENEW_AFTER });
  }

  #set(tokens: Tokens | undefined): void {
    this.#tokens = tokens;
    this.#onChange?.(tokens);
  }
}

/** Only a 401 says that the session is over. An outage or a rate limit must sign nobody out. */
function unlessEnded(error: unknown): undefined {
  if (error instanceof KithError && error.status === 401) return undefined;
  throw error;
}
