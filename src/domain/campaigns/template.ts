export const PLACEHOLDERS = ['firstName', 'lastName', 'fullName', 'username', 'siteName'] as const;
export type Values = Record<(typeof PLACEHOLDERS)[number], string>;

const PLACEHOLDER = /{{([^{}]*)}}/g;

const meaningOf = (written: string): keyof Values | undefined =>
  PLACEHOLDERS.find((name) => name.toLowerCase() === written.trim().toLowerCase());

export function firstUnknownPlaceholder(template: string): string | undefined {
  return [...template.matchAll(PLACEHOLDER)].find(([, written = '']) => !meaningOf(written))?.[0];
}

/** In one pass, so that a name which looks like a placeholder stays as it is. */
export function fill(template: string, values: Values): string {
  return template.replace(PLACEHOLDER, (whole, written: string) => {
    const name = meaningOf(written);
    return name ? values[name] : whole;
  });
}

export function paragraphsOf(template: string): string[] {
  return template.trim().split(/\r?\n\s*\n/);
}
