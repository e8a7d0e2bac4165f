import { expect } from 'chai';
import { readEdgeList } from '../../src/cli/seed/edge-list.ts';

describe('reading an edge list', () => {
  for (const [form, text] of Object.entries({
    spaces: '1 2\n  2   30 \n',
    'tabs and comments': '# Nodes: 3\n% undirected\n1\t2 // old friends\n\n2\t\t30',
    'a spreadsheet': '\ufeffMy friends;\r\n"from";"to"\r\n"1";"2"\r\n;\r\n2.0; 30\r\n',
    'row numbers': ',source,target\n0,1,2\n1,2,30\n',
    'a table with its own ids': 'id,user_id,friend_id\n7,1,2\n8,2,30',
    'a table with times first':
      'ID;Created at;Requester ID;Addressee ID;Status\n7;2020-01-01;1;2;ok\n8;2020-01-02;2;30;ok',
    'a weight before the members': 'weight,a,b\n5,1,2\n9,2,30',
    'a member as the id': 'id,friend_id,since\n1,2,2020\n2,30,2021',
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

  it('asks which columns hold the members, where that is not clear', () => {
    expect(() => readEdgeList('id,user_id,friend_id\n7,1,')).to.throw('Line 2 ');
    expect(() => readEdgeList('x,y,z\n1,2,3')).to.throw('which two columns');
    expect(() => readEdgeList('1,5,6\n2,6,7\n3,5,7')).to.throw('may be row numbers');
  });

  it('refuses a file without friendships', () => {
    expect(() => readEdgeList('from,to\n')).to.throw('no friendships');
  });
});
