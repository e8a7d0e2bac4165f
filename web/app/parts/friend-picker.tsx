import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useList } from '../../shared/load.ts';
import { Paged } from '../../shared/loaded.tsx';
import { notify } from '../../shared/notices.tsx';
import { kith } from '../../shared/session.ts';
import { closeDialog, openDialog } from './dialog.tsx';
import { Avatar } from './person.tsx';

const query = { sortBy: 'userName', sortOrder: 'asc', pageSize: 100 } as const;

/** A field of a form: `texts(name)` gives the ids of those who are ticked. */
export function FriendPicker({ name, except = [] }: { name: string; except?: readonly string[] }): VNode {
  const friends = useList((place) => kith.page('/api/Friendship/friends', { params: { query } }, place), []);
  return (
    <fieldset class="picker" tabIndex={-1}>
      <legend>Friends</legend>
      <Paged from={friends} empty="You have no friends here yet.">
        {(items) =>
          items
            .filter(({ id }) => !except.includes(id))
            .map((friend) => (
              <label key={friend.id} class="item">
                <Avatar of={friend} size="small" />
                <bdi class="grow">{friend.fullName}</bdi>
                <input type="checkbox" name={name} value={friend.id} />
              </label>
            ))
        }
      </Paged>
    </fieldset>
  );
}

export function InviteButton({
  onInvite,
}: {
  onInvite: (userIds: string[], api: Writes) => Promise<unknown>;
}): VNode {
  async function invite({ texts }: Values, api: Writes): Promise<void> {
    if (texts('userIds').length === 0) throw new Error('Choose someone to invite.');
    await onInvite(texts('userIds'), api);
    closeDialog();
    notify('Invited.');
  }

  const form = (
    <Form submit="Send invitations" onSubmit={invite}>
      <FriendPicker name="userIds" />
    </Form>
  );
  return <Button onPress={() => openDialog('Invite friends', form)}>Invite</Button>;
}
