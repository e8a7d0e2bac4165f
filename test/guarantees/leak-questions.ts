import { randomUUID } from 'node:crypto';
import { marker } from '../support/service.ts';
import { inputsOf, isForStaff, meaningOf, nameOf } from './inputs.ts';

const FROM_THE_START = Buffer.from('0').toString('base64url');
const MOST_CHOICES_TRIED = 4;

const nothing = (value = randomUUID()) => ({ value, isNothing: true });
const plain = (value) => () => [{ value }];

const itemsOf =
  (kind, field = 'id') =>
  ({ model }, viewer) => [
    nothing(field === 'id' ? undefined : marker()),
    ...model
      .all(kind)
      .map((item) => ({ value: item[field], thing: item, isHidden: !model.sees(viewer, item) })),
  ];

const members = ({ model }, viewer) => [
  nothing(),
  ...model.members.map((thing) => ({ value: thing.id, thing, isHidden: !model.seesMember(viewer, thing) })),
];

/** The values to try for a parameter, by its name. */
const VALUES = {
  userId: members,
  userId2: members,
  authorId: members,
  username: (world, viewer) =>
    members(world, viewer).map((each) => ({ ...each, value: each.thing?.username ?? marker() })),
  postId: (world, viewer) => [
    ...itemsOf('post')(world, viewer),
    ...itemsOf('groupPost')(world, viewer).slice(1),
  ],
  groupId: itemsOf('group'),
  eventId: itemsOf('event'),
  commentId: itemsOf('comment'),
  storyId: itemsOf('story'),
  blogId: itemsOf('blog'),
  slug: itemsOf('blog', 'slug'),
  blogCommentId: itemsOf('blogComment'),
  ticketId: itemsOf('ticket'),
  assistantConversationId: itemsOf('assistantConversation'),
  callId: itemsOf('call'),
  messageId: (world, viewer) =>
    itemsOf('message')(world, viewer).map((each) => ({
      ...each,
      isHidden: each.isHidden && !each.thing.parties.includes(viewer),
    })),
  conversationId: ({ model }, viewer) => [
    nothing(),
    ...model
      .all('message')
      .map((thing) => ({ value: thing.conversationId, thing, isHidden: !model.isParty(viewer, thing) })),
  ],
  mediaId: ({ model }, viewer) => [
    nothing(),
    ...model.items
      .filter(({ mediaId }) => mediaId)
      .map((item) => ({ value: item.mediaId, isHidden: !model.sees(viewer, item) })),
  ],
  notificationId: ({ model, outside }, viewer) => [
    nothing(),
    ...model.members.flatMap((member) =>
      outside
        .sentTo(member, 'hub')
        .filter(({ name }) => name === 'ReceiveNotification')
        .slice(member === viewer ? 0 : -1)
        .map(({ argument }) => ({ value: argument.id, isHidden: member !== viewer })),
    ),
  ],
  tag: ({ model, topic }, viewer) => [
    nothing(marker()),
    { value: topic },
    ...[...model.all('post'), ...model.all('blog')]
      .filter((item) => !model.sees(viewer, item))
      .map(({ word }) => ({ value: word, isHidden: true })),
  ],
  q: ({ topic }) => [{ value: topic }],
  changedSince: plain(FROM_THE_START),
  token: plain('made-up'),
  variant: plain('display'),
  file: plain('swagger-ui.css'),
};

function valuesFor(route, { name, schema, isRequired, namesCaller }, world, viewer) {
  if (namesCaller) return isRequired ? [{ value: viewer?.id ?? randomUUID() }] : [];
  if (name === 'page' && isRequired) return [{ value: 'cut-off' }];
  const known = VALUES[meaningOf(route, name)];
  if (known) return known(world, viewer);
  if (name === 'sortOrder') return [];
  const choices = schema.type === 'boolean' ? [true] : (schema.enum ?? []);
  if (!isRequired) {
    const others = choices.filter((choice) => choice !== schema.default);
    return others.length > MOST_CHOICES_TRIED ? [] : others.map((value) => ({ value }));
  }
  if (choices.length > 0) return choices.map((value) => ({ value }));
  if (isForStaff(route)) return [nothing()];
  throw new Error(`The leak test has no values for "${name}" in ${nameOf(route)}. Add them to VALUES.`);
}

const inputs = new Map();

/**
 * The ways to call a route: a plain one, then each value of each parameter in turn. They come in groups,
 * by parameter, so that the answer about a hidden thing can be held against the answer about nothing.
 */
export function questionsFor(route, world, viewer) {
  if (!inputs.has(route)) inputs.set(route, inputsOf(route));
  const fields = inputs
    .get(route)
    .fields.map((field) => ({ ...field, tries: valuesFor(route, field, world, viewer) }));
  const usual = Object.fromEntries(
    fields.flatMap(({ name, isRequired, tries }) => {
      if (name === 'limit' || name === 'pageSize') return [[name, 100]];
      return isRequired ? [[name, tries[0].value]] : [];
    }),
  );
  const varying = fields.filter(({ isRequired, tries }) => tries.length > (isRequired ? 1 : 0));
  const groups = varying.map(({ name, tries }) =>
    tries.map((each) => ({ ...each, varied: name, values: { ...usual, [name]: each.value } })),
  );
  // The group of a required parameter begins with the plain call already.
  return varying.some(({ isRequired }) => isRequired) ? groups : [[{ values: usual }], ...groups];
}
