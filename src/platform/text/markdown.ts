import MarkdownIt from 'markdown-it';

const SAFE_PROTOCOLS = ['http:', 'https:', 'mailto:'];

// A little Markdown can make a vast page: short rows are padded to their table's width, and a
// reference repeats its address wherever it is used.
const MOST_BLOCK_TOKENS = 150_000;
const MOST_ATTRIBUTE_LENGTH = 1_000_000;

const markdown = new MarkdownIt({ html: false });

markdown.validateLink = (address) =>
  SAFE_PROTOCOLS.includes(URL.parse(address, 'https://relative.invalid')?.protocol ?? '');

markdown.renderer.rules.link_open = (tokens, index, options, _env, renderer) => {
  tokens[index]?.attrSet('rel', 'nofollow ugc noopener');
  return renderer.renderToken(tokens, index, options);
};

markdown.block.ruler.before('table', 'stop_when_vast', (state, _startLine, endLine) => {
  if (state.tokens.length <= MOST_BLOCK_TOKENS) return false;
  state.line = endLine;
  return true;
});

/** Whether the text makes a page of a bearable size. Check it before keeping text that will be rendered. */
export function isRenderable(text: string): boolean {
  const blocks = markdown.parse(text, {});
  const attributes = blocks.flatMap(({ children }) => children ?? []).flatMap(({ attrs }) => attrs ?? []);
  const attributeLength = attributes.reduce((sum, [, value]) => sum + String(value).length, 0);
  return blocks.length <= MOST_BLOCK_TOKENS && attributeLength <= MOST_ATTRIBUTE_LENGTH;
}

/** HTML that is safe to put in a page: markup in the text stays text, and links lead only to the web or mail. */
export function renderMarkdown(text: string): string {
  return markdown.render(text);
}
