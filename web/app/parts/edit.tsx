import type { Writes } from '../../shared/action.ts';
import { TextArea } from '../../shared/fields.tsx';
import { Form } from '../../shared/form.tsx';
import { type Choice, closeDialog, openDialog } from './dialog.tsx';

/** Offers to change the `content` of a comment or a message. */
export function edit(content: string, save: (content: string, api: Writes) => Promise<unknown>): Choice {
  const form = (
    <Form submit="Save" onSubmit={({ text }, api) => save(text('content'), api).then(closeDialog)}>
      <TextArea label="Text" name="content" defaultValue={content} required />
    </Form>
  );
  return { label: 'Edit', onPress: () => openDialog('Edit', form) };
}
