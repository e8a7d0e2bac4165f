import type { VNode } from 'preact';
import { useAddress } from '../shared/router.tsx';
import { SignIn } from '../shared/sign-in.tsx';
import { ForgotPassword } from './accounts/forgot-password.tsx';
import { noteVisit } from './accounts/return.ts';
import { SignUp } from './accounts/sign-up.tsx';
import { Brand } from './navigation.tsx';
import { findScreen, PUBLIC_SCREENS } from './screens.ts';

/** What needs an account asks for one, and appears at the same address after signing in. */
function Content(): VNode {
  const { path, query } = useAddress();
  const found = findScreen(PUBLIC_SCREENS, path);
  noteVisit(path);
  if (path === '/sign-up') return <SignUp />;
  if (path === '/forgot-password') return <ForgotPassword />;
  const signIn = (
    <SignIn greeting="Welcome to">
      <p class="row muted">
        <a class="grow" href="/sign-up">
          Create an account
        </a>
        <a href="/forgot-password">Forgot your password?</a>
      </p>
    </SignIn>
  );
  if (!found) return signIn;
  return <found.View key={path} params={found.params} query={query} signIn={signIn} />;
}

export function Visitor(): VNode {
  return (
    <div class="visitor">
      <header class="row">
        <Brand />
        <a href="/blogs">Blogs</a>
        <a class="button primary" href="/sign-in">
          Sign in
        </a>
      </header>
      <Content />
    </div>
  );
}
