import { expect } from 'chai';
import { html } from '../../src/platform/text/html.ts';

describe('the html tag', () => {
  it('keeps values as text, in elements and in attributes', () => {
    const typed = `"'><b>&amp;`;
    const escaped = '&quot;&#39;&gt;&lt;b&gt;&amp;amp;';
    expect(String(html`<p title="${typed}">${typed}</p>\n`)).to.equal(
      `<p title="${escaped}">${escaped}</p>\n`,
    );
  });

  it('nests its own markup, joins lists and leaves out what is absent', () => {
    const items = ['<', 0].map((item) => html`<li>${item}</li>`);
    expect(String(html`<ul>${items}${undefined}</ul>`)).to.equal('<ul><li>&lt;</li><li>0</li></ul>');
  });
});
