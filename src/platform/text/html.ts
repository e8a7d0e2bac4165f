import escapeHtml from 'escape-html';

/** Markup that is safe to send. It comes from the `html` tag alone. */
class Html {
  readonly #markup: string;

  constructor(markup: string) {
    this.#markup = markup;
  }

  toString(): string {
    return this.#markup;
  }
}

export type { Html };

type Part = Html | string | number | undefined | readonly Part[];

function render(part: Part): string {
  if (Array.isArray(part)) return part.map(render).join('');
  return part instanceof Html ? part.toString() : escapeHtml(String(part ?? ''));
}

/** A template in which every value stays text, unless it came from this tag. Put attributes in quotes. */
export function html(markup: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(String.raw({ raw: markup }, ...parts.map(render)));
}
