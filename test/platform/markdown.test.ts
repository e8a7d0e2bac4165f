import { expect } from 'chai';
import { isRenderable, renderMarkdown } from '../../src/platform/text/markdown.ts';

describe('Markdown', () => {
  it('renders prose, tables and links', () => {
    const page = renderMarkdown(
      '# Tea\n\n**hot** [a](https://example.com/?a&b) [b](/blogs)\n\n|x|\n|-|\n|1|',
    );
    expect(page).to.include('<h1>Tea</h1>').and.include('<strong>hot</strong>').and.include('<td>1</td>');
    expect(page).to.include('<a href="https://example.com/?a&amp;b" rel="nofollow ugc noopener">a</a>');
    expect(page).to.include('<a href="/blogs"');
  });

  it('leaves markup, and links to anything but the web or mail, as text', () => {
    for (const text of [
      '<script>hello()</script> <b onclick="hello()">',
      '[a](javascript:hello()) [b](JaVa&#83;cript:hello()) <vbscript:hello>',
      '![a](data:image/png;base64,AAAA) [b](file:///notes.txt) [c](steam://run)',
    ])
      expect(renderMarkdown(text)).to.match(/^<p>[^<>]*<\/p>\n$/);
    expect(renderMarkdown('![" onload="x](/a.png)')).to.include('alt="&quot; onload=&quot;x"');
  });

  it('tells a long text from a short one that makes a vast page', () => {
    const paddedTable = `${'|a'.repeat(250)}|\n${'|-'.repeat(250)}|\n${'a\n'.repeat(250)}\n`;
    const repeatedLink = `[a]: https://example.com/${'a'.repeat(20_000)}\n\n${'[a] '.repeat(100)}`;
    const longList = '- an [item](https://example.com/)\n'.repeat(2900);
    expect([paddedTable.repeat(60), repeatedLink, longList].map(isRenderable)).to.deep.equal([
      false,
      false,
      true,
    ]);
  });
});
