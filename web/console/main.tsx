import '../shared/styles/index.css';
import './console.css';
import { render } from 'preact';
import { Notices } from '../shared/notices.tsx';
import { startRouter } from '../shared/router.tsx';
import { startSession } from '../shared/session.ts';
import { SignIn } from '../shared/sign-in.tsx';
import { SignedIn } from '../shared/signed-in.tsx';
import { Frame } from './frame.tsx';

startSession(sessionStorage);
startRouter((path) => path.startsWith('/admin'));

const signIn = (
  <SignIn title="Sign in to Kith">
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
