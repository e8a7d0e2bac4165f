import { inflateRawSync } from 'node:zlib';
import pMap from 'p-map';
import { webRoutes } from '../../src/api/web/index.ts';
import { routes } from '../support/client.ts';
import { addressOf, isForStaff, nameOf, needsToken } from './inputs.ts';
import { MAY_SHOW, MUST_COUNT, MUST_NOT_LIST, MUST_SHOW, staffMaySee } from './leak-expectations.ts';
import { questionsFor } from './leak-questions.ts';
import { leaksIn } from './leak-world.ts';

/** The web apps' files are the same for everyone. */
export const readRoutes = routes.filter((route) => route.method === 'GET' && !webRoutes.includes(route));

const isStaffWork = (route) => isForStaff(route) || /^\/api\/(ticket|Groups\/{)/.test(route.path);

/** The text of every deflated entry of a zip. */
function unzip(bytes) {
  return [...bytes.toString('latin1').matchAll(/PK\cC\cD.{4}\cH\0/gs)]
    .map(({ index }) => index + 30 + bytes.readUInt16LE(index + 26) + bytes.readUInt16LE(index + 28))
    .map((start) => inflateRawSync(bytes.subarray(start)))
    .join('\n');
}

function itemsIn({ data }) {
  const items = data?.items ?? data?.stories ?? data;
  return Array.isArray(items) ? items : undefined;
}

/** A total that is greater than a list with no more pages tells of something hidden. */
function miscounts({ body, data }) {
  const items = itemsIn({ data });
  const total = body?.pagination?.total ?? data?.totalCount;
  if (total === undefined || !items || (body.pagination ?? data).hasNext) return [];
  return total === items.length ? [] : [`a total of ${total} for ${items.length} items`];
}

function faultsIn(route, asked, answer, secrets) {
  const isStaffAtWork = asked.viewer?.isStaff && isStaffWork(route);
  const kept = [...secrets].filter(
    ([secret, thing]) =>
      secret !== asked.value &&
      !(isStaffAtWork && staffMaySee(thing, secret)) &&
      !MAY_SHOW[route.path]?.(asked, thing, secret),
  );
  const faults = [...leaksIn(answer.text, kept).map((leak) => `shows ${leak}`), ...miscounts(answer)];
  for (const { kind = 'member', word } of MUST_SHOW[route.path]?.(asked) ?? [])
    if (!answer.text.includes(word)) faults.push(`answers ${answer.status} and leaves out a ${kind}`);
  const listed = itemsIn(answer)?.flatMap(({ id, storyId, senderId }) => [id, storyId, senderId]);
  for (const { kind = 'member', id } of (listed && MUST_NOT_LIST[route.path]?.(asked)) || [])
    if (listed.includes(id)) faults.push(`lists a ${kind} that is muted or not to be found`);
  const [said, expected] = (answer.status === 200 && MUST_COUNT[route.path]?.(answer.data, asked)) || [];
  if (said !== expected) faults.push(`counts ${said} where ${expected} may be seen`);
  return faults;
}

async function ask(client, route, { values, value = '\0' }) {
  const answer = await client.get(addressOf(route, values));
  const isZip = answer.headers.get('content-type') === 'application/zip';
  const text = isZip ? unzip(answer.bytes) : answer.bytes.toString();
  return { ...answer, text, gist: `${answer.status} ${text.replaceAll(value, '')}` };
}

const PAGES_WALKED = 3;

/** Reads a list again in a few pages, by cursor where it has them, and gives them as one answer. */
async function askInPages(client, route, question, size) {
  const sizeName = 'limit' in question.values ? 'limit' : 'pageSize';
  const pages = [];
  for (let place = {}; place; ) {
    const values = { ...question.values, [sizeName]: Math.ceil(size / PAGES_WALKED), ...place };
    const page = await ask(client, route, { values });
    pages.push(page);
    const { hasNext, nextCursor: cursor } = page.body?.pagination ?? page.data ?? {};
    place = hasNext && pages.length <= PAGES_WALKED && (cursor ? { cursor } : { page: pages.length + 1 });
  }
  const data = pages.flatMap((page) => itemsIn(page) ?? []);
  return { status: 206, data, text: pages.map(({ text }) => text).join('\n') };
}

const isWholeList = ({ values }, answer) =>
  ('limit' in values || 'pageSize' in values) &&
  !values.changedSince &&
  itemsIn(answer)?.length > 1 &&
  (answer.body.pagination ?? answer.data).hasNext === false;

async function readOne(world, route, viewer) {
  const { model, topic } = world;
  const groups = questionsFor(route, world, viewer);
  const isBarred = viewer ? isForStaff(route) && viewer !== world.admin : needsToken(route);
  if (isBarred) {
    const { status } = await ask(world.clientOf(viewer), route, groups[0][0]);
    return status === (viewer ? 403 : 401) ? [] : [`answers ${status}`];
  }
  const secrets = model.secretsFrom(viewer);
  const faults = [];
  let longest;
  for (const group of groups) {
    let aboutNothing;
    for (const question of group) {
      const asked = { ...question, model, topic, viewer };
      const answer = await ask(world.clientOf(viewer), route, question);
      faults.push(...faultsIn(route, asked, answer, secrets));
      const size = isWholeList(question, answer) ? itemsIn(answer).length : 0;
      if (size > (longest?.size ?? 0)) longest = { asked, size };
      if (question.isNothing) aboutNothing = answer.gist;
      const isExcused =
        (viewer?.isStaff && isStaffWork(route)) ||
        (question.thing && MAY_SHOW[route.path]?.(asked, question.thing));
      if (question.isHidden && !isExcused && answer.gist !== aboutNothing)
        faults.push(`tells a hidden ${question.varied} from none: ${answer.gist.slice(0, 200)}`);
    }
  }
  if (longest) {
    const pages = await askInPages(world.clientOf(viewer), route, longest.asked, longest.size);
    faults.push(...faultsIn(route, longest.asked, pages, secrets).map((fault) => `in pages, ${fault}`));
  }
  return faults;
}

async function staleLinks({ links, model, service }) {
  const faults = await pMap(links, async ({ viewer, item, url }) => {
    const isServed = (await service.anonymous.get(url)).status === 200;
    // An address that was made for a public file ends when the file stops being public.
    const holders = url.includes('public=true') ? [viewer, null] : [viewer];
    const isDue =
      (viewer?.standing ?? 'active') === 'active' &&
      holders.every((holder) => model.sees(holder, item)) &&
      !item.isHidden;
    return isServed === isDue
      ? []
      : [
          `The file of a ${item.kind} by ${item.author.name} is ${isServed ? 'still' : 'not'} served to ${viewer?.name}`,
        ];
  });
  return faults.flat();
}

async function lingeringSessions({ model }) {
  const gone = model.members.filter(({ standing }) => standing !== 'active');
  const faults = await pMap(gone, async (member) =>
    (await member.get('/api/Authentication/me')).status === 401 ? [] : [`${member.name} is still signed in`],
  );
  return faults.flat();
}

/** The admin and the visitor are the same in every history, and would use up a small allowance such as the export's. */
function renewAllowances({ service: { services }, admin }) {
  const buckets = readRoutes.flatMap(({ rateLimit }) => rateLimit?.(services.settings) ?? []);
  return Promise.all(
    buckets.flatMap((bucket) => [admin.id, '127.0.0.1'].map((who) => services.limits.reset(bucket, who))),
  );
}

/** Calls every read route as everyone, and lists what is wrong with the answers. */
export async function readEverything(world) {
  await renewAllowances(world);
  const visits = readRoutes.flatMap((route) => world.viewers.map((viewer) => ({ route, viewer })));
  const faults = await pMap(
    visits,
    async ({ route, viewer }) =>
      (await readOne(world, route, viewer)).map(
        (fault) => `${nameOf(route)}, as ${viewer?.name ?? 'anonymous'}, ${fault}`,
      ),
    { concurrency: 8 },
  );
  return [...new Set(faults.flat()), ...(await staleLinks(world)), ...(await lingeringSessions(world))];
}
