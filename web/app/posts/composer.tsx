import { dataOf } from 'kith/client';
import { ChartBarBig } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Select } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useLoad } from '../../shared/load.ts';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { Attachments, upload } from '../parts/attachments.tsx';
import { Icon } from '../parts/icon.tsx';
import { WritingArea } from '../parts/writing.tsx';
import { PollFields, pollIn } from './poll.tsx';
import { type Post, VISIBILITIES } from './post-body.tsx';

/** Until the member's default is known there is no field, and the server applies that default. */
export function AudienceField(): VNode | null {
  const { data: privacy } = useLoad(() => dataOf(kith.GET('/api/Privacy')), []);
  if (!privacy) return null;
  return (
    <Select
      label="Who sees it"
      name="visibility"
      options={VISIBILITIES}
      defaultValue={privacy.defaultPostVisibility}
    />
  );
}

export function Composer({ groupId, onPosted }: { groupId?: string; onPosted: (post: Post) => void }): VNode {
  const me = useMe();
  const [hasPoll, setHasPoll] = useState(false);

  async function post(values: Values, api: Writes): Promise<void> {
    const body = {
      groupId,
      caption: values.text('caption'),
      visibility: values.choice('visibility', VISIBILITIES),
      poll: pollIn(values),
      mediaIds: await upload(values, api),
    };
    onPosted(
      await dataOf(api.POST('/api/Post/users/{userId}', { params: { path: { userId: me.id } }, body })),
    );
    setHasPoll(false);
  }

  return (
    <Form class="card composer" draft={`post:${groupId ?? 'feed'}`} submit="Post" resets onSubmit={post}>
      <WritingArea name="caption" label={groupId ? 'Write to the group' : "What's new?"} />
      {hasPoll && <PollFields />}
      <Attachments />
      <Button
        class="quiet round"
        aria-label="Add a poll"
        aria-pressed={hasPoll}
        onPress={() => setHasPoll(!hasPoll)}
      >
        <Icon of={ChartBarBig} />
      </Button>
      {!groupId && <AudienceField />}
    </Form>
  );
}
