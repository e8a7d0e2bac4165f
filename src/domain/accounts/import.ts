import { type Aggregate, type EventOf, event, id } from '../schema.ts';

/** `emailId` stands for an address in an import's files, and does not give it away. */
export const matchStream = (emailId: string): Aggregate<string | null, Event> => ({
  name: `importedEmail-${emailId}`,
  initial: null,
  evolve: (_before, { data }) => data.memberId,
});

export const invitationStream = (memberId: string): Aggregate<null, Event> => ({
  name: `importInvitation-${memberId}`,
  initial: null,
  evolve: () => null,
});

export const events = {
  ImportedEmailMatched: event({
    summary:
      'An import named the email of someone who had an account already. Later imports take it to mean the same account.',
    facts: { memberId: id },
  }),
  ImportedMemberInvited: event({
    summary: 'A member who was imported has been mailed a link to choose a password.',
    facts: { memberId: id },
  }),
};
export type Event = EventOf<typeof events>;

export function match(matchedId: string | null, memberId: string): Event[] {
  return matchedId ? [] : [{ type: 'ImportedEmailMatched', data: { memberId } }];
}

export function invite(memberId: string): Event[] {
  return [{ type: 'ImportedMemberInvited', data: { memberId } }];
}
