import { useEffect } from 'preact/hooks';
import { navigate } from '../../shared/router.tsx';

const ENTRANCES = ['/sign-in', '/sign-up', '/forgot-password'];

let wanted = '/';

/** Call it for each address that a visitor opens. */
export function noteVisit(path: string): void {
  if (!ENTRANCES.includes(path.toLowerCase())) wanted = path + location.search;
}

/** Takes a member from an entrance to what they had opened as a visitor. */
export function Return(): null {
  useEffect(() => {
    navigate(wanted, { replace: true });
    wanted = '/';
  }, []);
  return null;
}
