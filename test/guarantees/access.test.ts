import { expect } from 'chai';
import { APP_SECTIONS } from '../../src/api/web/app.ts';
import { routes } from '../support/client.ts';
import { requestTo } from './access-requests.ts';
import { isForStaff, nameOf, needsToken } from './inputs.ts';
import { useFencedService } from './outward.ts';
import { isLongRun } from './runs.ts';
import { castOf, isDisruptive, isHeavy, PUBLISHABLE, THINGS } from './things.ts';

/** What anyone may do to a thing that they can see. All else is for its owner, staff or not. */
const OPEN_TO_VIEWERS = [
  /^GET (?!.*\/(statistics|viewers)$)/,
  /^POST .*\/(share|views|votes|save|hide|subscription|reactions|replies)$/,
  /^DELETE .*\/(votes|save|hide|subscription|reactions)$/,
  /^POST \/api\/(Comment|blog-comments)$/,
];

/** Where even the owner's plain request is refused, and how. */
const REFUSED_TO_OWNER = {
  'POST /api/Groups/{groupId}/leave': 409,
  'POST /api/Groups/{groupId}/invitations': 409,
  // These name a request, post or report that does not exist.
  'POST /api/Groups/{groupId}/requests/{userId}/approve': 404,
  'POST /api/Groups/{groupId}/requests/{userId}/decline': 404,
  'POST /api/Groups/{groupId}/posts/{postId}/approve': 404,
  'POST /api/Groups/{groupId}/posts/{postId}/pin': 404,
  'DELETE /api/Groups/{groupId}/posts/{postId}/pin': 404,
  'POST /api/Groups/{groupId}/reports/{reportId}/dismiss': 404,
  'DELETE /api/Post/{postId}/tags/{userId}': 404, // Nobody is tagged.
  'POST /api/tickets/{ticketId}/reopen': 409,
  'POST /api/ai-agent/conversations/{conversationId}/messages': 503,
  'POST /api/ai-agent/conversations/{conversationId}/messages/stream': 503,
  'POST /api/Friendship/cancel-request': 403, // The request is one that they received.
  'POST /api/story/{storyId}/replies': 400,
};

/** The routes that need no token, so that none can join them unnoticed. */
const WITHOUT_TOKEN = [
  /^GET \/api\/Events\/calendar\.ics$/,
  /^POST \/api\/Authentication\/(register|login|refresh-token|verify-email|verify-2fa|external-login)$/,
  /^POST \/api\/Authentication\/((forgot|reset)-password|undo-email-change)$/,
  / \/account\/(verify-email|reset-password|invitation|undo-email-change|{page})$/,
  /^GET \/api\/Post\/{postId}$/,
  /^GET \/api\/Blog(\/(author|tag|slug))?(\/{\w+})?$/,
  /^GET .*(Sitemap|sitemap\.xml|robots\.txt)$/,
  /^POST \/api\/(Contact|license\/validate|Moderation\/appeals)$/,
  / \/api\/EmailCampaign\/unsubscribe$/,
  new RegExp(`^GET /((app|${APP_SECTIONS.join('|')})(/{\\w+})?)?$`),
  /^GET \/(admin|api\/license\/public-key$)/,
  /^GET \/(media\/|swagger|api\/health$|api\/mobile\/bootstrap$)/,
];

/** The same for the staff's areas: nothing under these paths is open to members. */
const STAFF_AREAS =
  /^\/(metrics|api\/(admin|ApplicationSettings|webhooks|license\/generation|Moderation\/(?!(report|sanctions|appeals)$)))/;

const matches = (patterns, route) => patterns.some((pattern) => pattern.test(nameOf(route)));
const gistOf = ({ status, error }) => `${status} ${error?.message}`;

describe('every route, against anonymous, stranger, owner, moderator and admin', () => {
  const { service, outwardValue } = useFencedService();
  let cast;
  before(async () => {
    cast = { ...(await castOf(service)), outwardValue };
  });

  /** Outside their own areas, the tickets and the groups, the staff are strangers. */
  const othersFor = (route) => [
    ...(route.access === 'optional' ? [service.anonymous] : []),
    cast.stranger,
    ...(/^\/api\/(ticket|Groups)/.test(route.path) ? [] : [cast.moderator, cast.admin]),
  ];

  async function checkRoles(route, { send, nothing }) {
    const isOpenTo = { stranger: false, owner: false, moderator: route.access === 'Moderator', admin: true };
    for (const [role, isOpen] of Object.entries(isOpenTo)) {
      if (isOpen && isHeavy(route) && !isLongRun) continue;
      const answer = await send(cast[role], { value: nothing });
      if (isOpen) expect(answer.status, `${role}: ${gistOf(answer)}`).not.to.be.oneOf([401, 403]);
      else expect(answer.status, role).to.equal(403);
    }
  }

  async function checkPossession(route, { thing, send, nothing }) {
    const value = await THINGS[thing.meaning](cast, false);
    const aboutNothing = await send(cast.stranger, { value: nothing });
    const isUnconfigured = REFUSED_TO_OWNER[nameOf(route)] === 503;
    expect(aboutNothing.status, gistOf(aboutNothing)).to.be.oneOf(isUnconfigured ? [404, 503] : [404]);
    for (const other of othersFor(route))
      expect(gistOf(await send(other, { value })), `private, as ${other.username}`).to.equal(
        gistOf(aboutNothing),
      );

    const shown = await PUBLISHABLE[thing.meaning]?.(cast, true);
    for (const other of shown ? othersFor(route) : []) {
      const answer = await send(other, { value: shown });
      const said = `public, as ${other.username}: ${gistOf(answer)}`;
      if (matches(OPEN_TO_VIEWERS, route)) expect(answer.status, said).to.be.below(300);
      else expect(answer.status, said).to.equal(403);
    }

    const own = await send(cast.owner, { value: route.path.endsWith('/publish') ? value : (shown ?? value) });
    const expected = REFUSED_TO_OWNER[nameOf(route)] ?? route.reply.statuses;
    expect(own.status, `as the owner: ${gistOf(own)}`).to.be.oneOf([expected].flat());
  }

  async function checkOpenToMembers(route, { send }) {
    const callers = isDisruptive(route) ? [await service.member()] : [cast.owner, ...othersFor(route)];
    for (const caller of callers) {
      const answer = await send(caller);
      expect(gistOf(answer), caller.username).not.to.match(/^403|^401 Sign in/);
    }
  }

  for (const route of routes) {
    it(nameOf(route), async () => {
      const partner = isDisruptive(route) ? await service.member() : cast.partner;
      const request = requestTo(route, { ...cast, partner });
      const { send, nothing, thing, claim } = request;
      expect(needsToken(route), 'needs a token').to.equal(!matches(WITHOUT_TOKEN, route));
      if (STAFF_AREAS.test(route.path)) expect(isForStaff(route), 'is for staff').to.equal(true);

      const anonymous = await send(service.anonymous, { value: nothing });
      if (needsToken(route)) expect(anonymous.status, 'anonymous').to.equal(401);
      else expect(gistOf(anonymous), 'anonymous').not.to.match(/^401 Sign in/);
      if (route.access === 'public') return;

      for (const other of claim ? othersFor(route) : []) {
        const { status } = await send(other, { value: nothing, claimed: cast.owner.id });
        expect(status, `${other.username} in the owner's name`).to.equal(403);
      }
      if (isForStaff(route)) return checkRoles(route, request);
      return thing ? checkPossession(route, request) : checkOpenToMembers(route, request);
    });
  }
});
