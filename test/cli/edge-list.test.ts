import { expect } from 'chai';
import { readEdgeList } from '../../src/cli/seed/edge-list.ts';

describe('reading an edge list', () => {
  for (const [form, text] of Object.entries({
    spaces: '1 2\n  2   30 \n',
    'tabs and comments': '# Nodes: 3\n% undirected\n1\t2 // old friends\n\n2\t\t30',
    'a spreadsheet': '\ufeffMy friends;\r\n"from";"to"\r\n"1";"2"\r\n;\r\n2.0; 30\r\n',
    'row numbers': ',source,target\n0,1,2\n1,2,30\n',
    'further columns': "1 2 {'weight': 1, 'since': 2020}\n2 30 0.5",
    'repeats, reversals and loops': '1,2\n2,1\n30,2\n1,2\n7,7',
  })) {
    it(`understands ${form}`, () => {
      expect(readEdgeList(text)).to.deep.equal({
        members: [1, 2, 30],
        friendships: [
          [1, 2],
          [2, 30],
        ],
      });
    });
  }

  it('names the line that it cannot read, and never guesses', () => {
    for (const line of [
      '3',
      '3,',
      ',3,4',
      '3,bob',
      '-3 4',
      '"1,204",3',
      '1 204;3',
      '4;1 500',
      '1.000;3',
      '#REF!,2',
      'about 1,2',
    ]) {
      expect(() => readEdgeList(`from,to\n${line}\n1,2`), line).to.throw('Line 2 ');
    }
  });

  it('refuses a file without friendships', () => {
    expect(() => readEdgeList('from,to\n')).to.throw('no friendships');
  });
});
