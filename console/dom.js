/** Strings among the children become text nodes, so nothing is ever read as HTML. */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const number = (value) => Number(value).toLocaleString();
export const muted = (...children) => el('p', { className: 'muted' }, ...children);
export const card = (...children) => el('section', { className: 'card' }, ...children);
export const row = (...children) => el('div', { className: 'row' }, ...children);
export const badge = (text, tone = '') => el('span', { className: `badge ${tone}` }, text);
export const time = (iso) => el('time', { dateTime: iso }, new Date(iso).toLocaleString());
export const field = (label, properties) => el('label', {}, label, el('input', properties));

export function link(text, view, query = {}) {
  return el('a', { href: `#${view}?${new URLSearchParams(query)}` }, text);
}

/** Links to the variants of a view. `choices` maps each value of the parameter to its label. */
export function tabs(view, parameter, choices, current) {
  const links = Object.entries(choices).map(([value, label]) =>
    Object.assign(link(label, view, { [parameter]: value }), { ariaCurrent: String(value === current) }),
  );
  return el('nav', { className: 'tabs', ariaLabel: parameter }, links);
}

/** How much of a list is shown, with links to the pages beside this one. */
export function pager(view, query, shown, { page, total, hasPrevious, hasNext }) {
  return row(
    muted(total > 0 ? `Showing ${shown} of ${number(total)}.` : 'There are none.'),
    hasPrevious && link('Previous', view, { ...query, page: page - 1 }),
    hasNext && link('Next', view, { ...query, page: page + 1 }),
  );
}

export function table(headings, rows) {
  const head = headings.map((heading) => el('th', { scope: 'col' }, heading));
  const body = el('tbody', {}, rows.map(tableRow));
  return el('table', {}, el('thead', {}, el('tr', {}, head)), body);
}

export function tableRow(cells) {
  const filled = cells.map((cell) => el('td', {}, cell));
  return el('tr', {}, filled);
}

/** Shows a sentence, and has screen readers say it. */
export function notify(text, tone = '') {
  Object.assign(document.querySelector('#notice'), { textContent: text, className: tone });
}

export function complain(error) {
  if (error.name !== 'AbortError') notify(error.message, 'bad');
}

/** Ignores presses while `work` runs. It is not disabled, for that would take the keyboard's focus away. */
export function button(label, work, properties = {}) {
  const element = el('button', { type: 'button', ...properties }, label);
  element.onclick = async () => {
    if (element.ariaBusy === 'true') return;
    element.ariaBusy = 'true';
    try {
      await work();
    } catch (error) {
      complain(error);
    } finally {
      element.ariaBusy = 'false';
    }
  };
  return element;
}

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    notify('');
    Promise.resolve(submit(Object.fromEntries(new FormData(event.target)))).catch(complain);
  };
  return el('form', { onsubmit }, ...children);
}

/** Calls `work` until the view is left, but not while the tab is hidden, since each call counts to a rate limit. */
export function every(milliseconds, signal, work) {
  setTimeout(async () => {
    if (signal.aborted) return;
    if (!document.hidden) await work().catch(complain);
    every(milliseconds, signal, work);
  }, milliseconds);
}
