import { activity } from './activity.js';
import { isSignedIn, signOut, whoAmI } from './api.js';
import { button, complain, el, link, muted, notify } from './dom.js';
import { events } from './events.js';
import { jobs } from './jobs.js';
import { moderation } from './moderation.js';
import { projections } from './projections.js';
import { askForPassword } from './sign-in.js';

// The roles only choose what is offered. The API decides what is allowed.
const VIEWS = [
  { name: 'activity', title: 'Activity', roles: ['Admin'], render: activity },
  { name: 'projections', title: 'Projections', roles: ['Admin'], render: projections },
  { name: 'events', title: 'Events', roles: ['Admin'], render: events },
  { name: 'moderation', title: 'Moderation', roles: ['Admin', 'Moderator'], render: moderation },
  { name: 'jobs', title: 'Jobs', roles: ['Admin'], render: jobs },
];

const header = document.querySelector('header');
const main = document.querySelector('main');
let member;
let visit = new AbortController();

function showHeader(offered, current) {
  const links = offered.map((view) =>
    Object.assign(link(view.title, view.name), { ariaCurrent: view === current ? 'page' : 'false' }),
  );
  header.replaceChildren(
    el('strong', {}, el('img', { src: '/admin/icon.svg', alt: '' }), 'Kith'),
    el('nav', { ariaLabel: 'Console' }, links),
    el('span', { className: 'muted' }, `@${member.username}`),
    button('Sign out', signOut),
  );
}

async function showView(signal) {
  const [name, search] = location.hash.slice(1).split('?');
  const offered = VIEWS.filter(({ roles }) => roles.some((role) => member.roles.includes(role)));
  const view = offered.find((each) => each.name === name) ?? offered[0];
  showHeader(offered, view);

  const heading = el('h1', { tabIndex: -1 }, view?.title ?? 'No access');
  document.title = `${heading.textContent} · Kith console`;
  main.replaceChildren(heading);
  heading.focus();
  if (!view) return main.append(muted('The console is for admins and moderators.'));
  const query = Object.fromEntries(new URLSearchParams(search));
  const content = await view.render({ query, signal, reload: show });
  if (!signal.aborted) main.append(...content.filter(Boolean));
}

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  if (!isSignedIn()) {
    member = undefined;
    header.replaceChildren();
    return askForPassword(main, arrive);
  }
  member ??= await whoAmI();
  if (!signal.aborted) await showView(signal);
}

function arrive() {
  notify('');
  show().catch(complain);
}

addEventListener('hashchange', arrive);
addEventListener('signedout', arrive);
arrive();
