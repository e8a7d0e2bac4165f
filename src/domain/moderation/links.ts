import { caseless } from '../spelling.ts';

export interface Link {
  readonly host: string;
  readonly path: string;
  /** Written as an address, with a scheme, `www.` or a path. The rest may be a missing space after a full stop. */
  readonly isCertain: boolean;
}

const NAME = String.raw`[\p{L}\p{N}_-]`;
const LINK = new RegExp(
  String.raw`(https?://(?:[^\s/@]{0,100}@)?|(?<!${NAME}))((?:${NAME}{1,63}\.){1,10}${NAME}{1,63})(?::\d{1,5})?(/[^\s?#<>"()]{0,200})?`,
  'gu',
);

/** In small letters and Punycode, as a browser would ask for it. */
export const canonicalHost = (host: string): string => URL.parse(`http://${host}`)?.hostname ?? '';

export function linksIn(text: string): Link[] {
  if (!/[.．。]/.test(text)) return [];
  return [...caseless(text).replaceAll('。', '.').matchAll(LINK)].flatMap(([, scheme, name = '', path]) => {
    const host = canonicalHost(name);
    if (!host || (!scheme && !/\.\p{L}{2,}$|\.xn--/u.test(name))) return [];
    const isCertain = Boolean(scheme || path || name.startsWith('www.') || COMMON_ENDING.test(name));
    return [{ host, path: path?.replace(/[/.,!]+$/, '') ?? '', isCertain }];
  });
}

const COMMON_ENDING = /\.(com|net|org|biz|info|io|xyz|ru|cn)$/;

export function isUnder(host: string, domains: readonly string[]): boolean {
  return domains.some((domain) => host === domain || host.endsWith(`.${domain}`));
}

/** The part that somebody has registered, near enough: `example.org` or `example.co.uk`. */
export function domainOf(host: string): string {
  return /[^.]+\.(?:(?:co|com|org|net|ac|edu|gov)\.[a-z]{2}|[^.]+)$/.exec(host)?.[0] ?? host;
}
