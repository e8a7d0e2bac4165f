import { dataOf, type Schemas } from 'kith/client';
import { UserPlus } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { useLoad } from '../../shared/load.ts';
import { Loaded } from '../../shared/loaded.tsx';
import { kith } from '../../shared/session.ts';
import { Icon } from '../parts/icon.tsx';
import { Person } from '../parts/person.tsx';
import { askToBeFriends } from './relationship.tsx';

function Suggestion({ person }: { person: Schemas['FriendSuggestion'] }): VNode {
  const [isAsked, setAsked] = useState(false);
  const ask = (api: Writes): Promise<void> => askToBeFriends(api, person.id).then(() => setAsked(true));
  return (
    <Person of={person} note={isAsked ? 'Request sent' : person.reason}>
      {!isAsked && (
        <Button class="round" aria-label={`Add ${person.fullName} as a friend`} onPress={ask}>
          <Icon of={UserPlus} />
        </Button>
      )}
    </Person>
  );
}

export function Suggestions({ limit }: { limit: number }): VNode {
  const people = useLoad(
    () => dataOf(kith.GET('/api/Friendship/suggestions', { params: { query: { limit } } })),
    [limit],
  );
  return (
    <Loaded from={people}>
      {(items) =>
        items.length > 0 ? (
          items.map((person) => <Suggestion key={person.id} person={person} />)
        ) : (
          <p class="muted">Nobody to suggest just now.</p>
        )
      }
    </Loaded>
  );
}
