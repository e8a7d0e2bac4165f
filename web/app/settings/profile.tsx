import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Field, TextArea } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { notify } from '../../shared/notices.tsx';
import { useMe } from '../../shared/signed-in.tsx';

function PictureForm({
  slot,
  label,
  isSet,
}: {
  slot: 'avatar' | 'wallpaper';
  label: string;
  isSet: boolean;
}): VNode {
  const me = useMe();
  const path = `/api/Authentication/${slot}` as const;

  async function change({ files }: Values, api: Writes): Promise<void> {
    await dataOf(api.POST(path, { body: { file: files('file')[0] } }));
    await me.reload();
    notify('Saved. It appears in a moment.');
  }

  const remove = isSet && <Button onPress={(api) => dataOf(api.DELETE(path)).then(me.reload)}>Remove</Button>;
  return (
    <Form class="inline" submit="Upload" actions={remove} resets onSubmit={change}>
      <Field label={label} name="file" type="file" accept="image/*" required />
    </Form>
  );
}

export function ProfileSettings(): VNode {
  const me = useMe();

  async function save({ text }: Values, api: Writes): Promise<void> {
    const names = { fullName: text('fullName'), username: text('username'), bio: text('bio') };
    const about = {
      location: text('location'),
      work: text('work'),
      education: text('education'),
      website: text('website'),
      dateOfBirth: text('dateOfBirth'),
    };
    await dataOf(api.PUT('/api/Authentication/update-profile', { body: names }));
    await dataOf(api.PUT('/api/Authentication/update-about-info', { body: about }));
    await me.reload();
    notify('Saved.');
  }

  return (
    <>
      <Form class="card" submit="Save" onSubmit={save}>
        <Field label="Name" name="fullName" defaultValue={me.fullName} required />
        <Field label="Username" name="username" defaultValue={me.username} required />
        <TextArea label="About you" name="bio" defaultValue={me.bio ?? ''} rows={3} />
        <div class="columns">
          <Field label="Where you live" name="location" defaultValue={me.location ?? ''} />
          <Field label="Work" name="work" defaultValue={me.work ?? ''} />
          <Field label="Education" name="education" defaultValue={me.education ?? ''} />
          <Field label="Website" name="website" inputMode="url" defaultValue={me.website ?? ''} />
          <Field
            label="Date of birth"
            name="dateOfBirth"
            type="date"
            defaultValue={me.dateOfBirth ?? ''}
            hint="Friends are told of the day, never the year."
          />
        </div>
      </Form>
      <section class="card">
        <h2>Pictures</h2>
        <PictureForm slot="avatar" label="Profile picture" isSet={me.avatarUrl !== null} />
        <PictureForm slot="wallpaper" label="Cover picture" isSet={me.wallpaperUrl !== null} />
      </section>
    </>
  );
}
