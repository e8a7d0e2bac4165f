import { signIn } from './api.js';
import { button, card, el, field, form, muted } from './dom.js';

function showStep(main, title, ...children) {
  const step = card(el('h1', {}, title), ...children);
  step.classList.add('sign-in');
  main.replaceChildren(step);
  main.querySelector('input').focus();
}

const submit = (label) => el('button', { className: 'primary' }, label);

function askForCode(main, twoFactorToken, done) {
  const verify = ({ code }) => signIn('verify-2fa', { twoFactorToken, code }).then(done);
  showStep(
    main,
    'Second factor',
    muted('Give the code from your authenticator app, or a recovery code.'),
    form(
      verify,
      field('Code', { name: 'code', autocomplete: 'one-time-code', required: true }),
      submit('Verify'),
      button('Start again', () => askForPassword(main, done)),
    ),
  );
}

export function askForPassword(main, done) {
  async function logIn(credentials) {
    const twoFactorToken = await signIn('login', credentials);
    return twoFactorToken ? askForCode(main, twoFactorToken, done) : done();
  }
  showStep(
    main,
    'Sign in to Kith',
    form(
      logIn,
      field('Email', { name: 'email', inputMode: 'email', autocomplete: 'username', required: true }),
      field('Password', {
        name: 'password',
        type: 'password',
        autocomplete: 'current-password',
        required: true,
      }),
      submit('Sign in'),
    ),
    muted('For admins and moderators. To make one: ', el('code', {}, 'kith users grant EMAIL Admin')),
  );
}
