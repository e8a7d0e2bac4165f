import '../shared/styles/index.css';
import './styles/index.css';
import { render } from 'preact';
import { Notices } from '../shared/notices.tsx';
import { startRouter } from '../shared/router.tsx';
import { startSession } from '../shared/session.ts';
import { SignedIn } from '../shared/signed-in.tsx';
import { learnSiteName } from '../shared/site.ts';
import { Frame } from './frame.tsx';
import { findScreen, MEMBER_SCREENS } from './screens.ts';
import { Visitor } from './visitor.tsx';

startSession(localStorage);
void learnSiteName();
startRouter((path) => findScreen(MEMBER_SCREENS, path) !== undefined);

render(
  <>
    <SignedIn otherwise={<Visitor />}>
      <Frame />
    </SignedIn>
    <Notices />
  </>,
  document.body,
);
