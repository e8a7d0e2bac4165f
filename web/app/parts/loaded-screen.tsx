import { KithError } from 'kith/client';
import type { ComponentChildren, VNode } from 'preact';
import type { Loading } from '../../shared/load.ts';
import { Empty, Loaded } from '../../shared/loaded.tsx';
import { Screen } from '../../shared/router.tsx';

export const isId = (name: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(name);

const isOutOfReach = (error: unknown): boolean =>
  error instanceof KithError && [400, 401, 404].includes(error.status);

export function NotFound(): VNode {
  return (
    <Screen title="Not found">
      <Empty>
        This is gone, or was not shared with you. <a href="/">Go to your feed.</a>
      </Empty>
    </Screen>
  );
}

interface LoadedScreenProps<Data> {
  readonly from: Loading<Data>;
  readonly children: (data: Data) => ComponentChildren;
}

/** As `Loaded`, for the one thing that a screen is about. */
export function LoadedScreen<Data>(props: LoadedScreenProps<Data>): VNode {
  const { data, error } = props.from;
  if (isOutOfReach(error)) return <NotFound />;
  const loaded = <Loaded {...props} />;
  return error && data === undefined ? <Screen title="Not loaded">{loaded}</Screen> : loaded;
}

/** What is hidden from a visitor may be there once they have signed in. */
export function LoadedForVisitor<Data>({
  signIn,
  ...props
}: LoadedScreenProps<Data> & { signIn: VNode }): VNode {
  if (isOutOfReach(props.from.error)) return signIn;
  return (
    <main>
      <Loaded {...props} />
    </main>
  );
}
