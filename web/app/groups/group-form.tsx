import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Checkbox, Field, Select, TextArea } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { closeDialog } from '../parts/dialog.tsx';

export type Group = Schemas['Group'];

const PRIVACIES = {
  Public: 'Public: anyone can read and join',
  Private: 'Private: anyone can ask to join',
  Secret: 'Secret: only the invited find it',
};

/** Starts a group, or changes the one given. */
export function GroupForm({ group, onSaved }: { group?: Group; onSaved: (group: Group) => void }): VNode {
  async function save({ text, choice, isChecked, files }: Values, api: Writes): Promise<void> {
    const body = {
      name: text('name'),
      description: text('description'),
      rules: text('rules'),
      privacy: choice('privacy', PRIVACIES),
      postsNeedApproval: isChecked('postsNeedApproval'),
      cover: files('cover')[0],
    };
    const saved = group
      ? await dataOf(api.PUT('/api/Groups/{groupId}', { params: { path: { groupId: group.id } }, body }))
      : await dataOf(api.POST('/api/Groups', { body }));
    closeDialog();
    onSaved(saved);
  }

  return (
    <Form draft={group ? undefined : 'group'} submit={group ? 'Save' : 'Create'} onSubmit={save}>
      <Field label="Name" name="name" defaultValue={group?.name} required />
      <TextArea label="What it is for" name="description" rows={2} defaultValue={group?.description} />
      <TextArea label="Rules" name="rules" rows={2} defaultValue={group?.rules} />
      <Select
        label="Privacy"
        name="privacy"
        options={PRIVACIES}
        defaultValue={group?.privacy ?? 'Private'}
        hint="It can be narrowed later, but not widened."
      />
      <Checkbox
        label="Moderators approve each post"
        name="postsNeedApproval"
        defaultChecked={group?.postsNeedApproval}
      />
      <Field label="Cover picture" name="cover" type="file" accept="image/*" />
    </Form>
  );
}
