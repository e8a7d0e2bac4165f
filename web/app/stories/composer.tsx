import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Field, Select } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { notify } from '../../shared/notices.tsx';
import { useMe } from '../../shared/signed-in.tsx';
import { Attachments, upload } from '../parts/attachments.tsx';
import { closeDialog } from '../parts/dialog.tsx';
import { WritingArea } from '../parts/writing.tsx';
import { VISIBILITIES } from '../posts/post-body.tsx';

export function StoryComposer({ onAdded }: { onAdded: () => unknown }): VNode {
  const me = useMe();

  async function add(values: Values, api: Writes): Promise<void> {
    const mediaIds = await upload(values, api);
    const words = values.text('content');
    const body = {
      privacy: values.choice('privacy', VISIBILITIES),
      ...(mediaIds.length > 0
        ? { mediaIds, caption: words }
        : { content: words, backgroundColor: values.text('backgroundColor') }),
    };
    const { status } = await dataOf(
      api.POST('/api/Story/users/{userId}', { params: { path: { userId: me.id } }, body }),
    );
    closeDialog();
    if (status === 'Processing') notify('Your story appears once its file is ready.');
    await onAdded();
  }

  return (
    <Form draft="story" submit="Add to your story" resets onSubmit={add}>
      <WritingArea name="content" label="Say something, for 24 hours" />
      <div class="row">
        <Attachments isSingle />
      </div>
      <div class="columns">
        <Field label="Colour behind words" name="backgroundColor" type="color" defaultValue="#0f766e" />
        <Select label="Who sees it" name="privacy" options={VISIBILITIES} defaultValue="Friends" />
      </div>
    </Form>
  );
}
