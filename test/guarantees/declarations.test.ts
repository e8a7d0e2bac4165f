import { expect } from 'chai';
import { z } from 'zod';
import { createHttpApp } from '../../src/api/http/app.ts';
import { eventSchemas, handle } from '../../src/domain/events.ts';
import { TARGET_TYPES } from '../../src/domain/moderation/targets.ts';
import { catalogue, event, id, notPersonal } from '../../src/domain/schema.ts';
import { table, text, uuid } from '../../src/projections/engine/table.ts';
import { routes } from '../support/client.ts';
import { STEPS } from './leak-steps.ts';

const IN_THE_LOG = { Group: 'CommunityGroup', Event: 'CalendarEvent' };

describe('a declaration that leaves out a duty', () => {
  it('fails for free text among the facts of an event, at any depth', () => {
    const declare = (note) => () => event({ summary: 'A note.', facts: { noteId: id, note } });
    for (const note of [z.string(), z.string().optional(), z.array(z.object({ text: z.string() }))])
      expect(declare(note)).to.throw('note is free text');
    expect(declare(notPersonal)).not.to.throw();
  });

  it("fails for a table of members' rows without an owner", () => {
    const notes = { name: 'notes', columns: { member_id: uuid, note: text }, key: ['member_id'] };
    for (const owner of [undefined, 'none'])
      expect(() => table({ ...notes, owner })).to.throw('must declare an owner');
  });

  it('fails for two events or two routes with one name', () => {
    const { PostDeleted } = eventSchemas;
    expect(() => catalogue([{ PostDeleted }, { PostDeleted }])).to.throw('named PostDeleted');
    expect(() => createHttpApp({}, [routes[0], routes[0]])).to.throw('More than one route');
  });

  it('cannot lose one of two handlers for an event', () => {
    expect(
      handle([{ PostDeleted: () => 1 }, {}, { PostDeleted: () => 2 }], { type: 'PostDeleted' }),
    ).to.deep.equal([1, 2]);
  });

  it('fails for a kind of content that has no erasing event, no word lists or no step in the leak test', () => {
    const writers = Object.values(eventSchemas).flatMap(
      ({ forOthers }) => forOthers?.({ status: 'Published' })?.target.targetType ?? [],
    );
    for (const type of TARGET_TYPES.filter((each) => each !== 'Member')) {
      expect(eventSchemas[`${IN_THE_LOG[type] ?? type}Deleted`].erases, type).to.be.a('function');
      expect(writers).to.include(type);
      expect(STEPS).to.have.property(type[0].toLowerCase() + type.slice(1));
    }
  });
});
