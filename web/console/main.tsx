import '../shared/styles/index.css';
import './console.css';
import { render } from 'preact';
import { Notices } from '../shared/notices.tsx';
import { startRouter } from '../shared/router.tsx';
import { startSession } from '../shared/session.ts';
import { SignIn } from '../shared/sign-in.tsx';
import { SignedIn } from '../shared/signed-in.tsx';
import { learnSiteName } from '../shared/site.ts';
import { Frame } from './frame.tsx';

startSession(sessionStorage);
void learnSiteName();
startRouter((path) => path.startsWith('/admin'));

const signIn = (
  <SignIn greeting="Sign in to">
    <p class="muted">
      For admins and moderators. To make one: <code>kith users grant EMAIL Admin</code>
    </p>
  </SignIn>
);

render(
  <>
    <SignedIn otherwise={signIn}>
      <Frame />
    </SignedIn>
    <Notices />
  </>,
  document.body,
);
