import { dataOf, type Schemas } from 'kith/client';
import { X } from 'lucide';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { sameOrigin, Written } from '../../shared/display.tsx';
import { useList, useLoad } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { notify } from '../../shared/notices.tsx';
import { navigate, Screen } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { ignore } from '../live.ts';
import { Menu, openDialog } from '../parts/dialog.tsx';
import { Icon } from '../parts/icon.tsx';
import { LoadedScreen } from '../parts/loaded-screen.tsx';
import { POLL_MS } from '../parts/media.tsx';
import { Avatar, Person } from '../parts/person.tsx';
import { defences } from '../parts/safety.tsx';
import { Ago, counted } from '../parts/words.tsx';
import { ReplyBox } from '../parts/writing.tsx';
import type { ScreenProps } from '../screens.ts';
import { Steps } from './steps.tsx';

type Story = Schemas['Story'];

const REACTIONS = { like: '👍', love: '❤️', haha: '😄' } as const;

const toFeed = (): void => navigate('/', { replace: true });

function Viewers({ storyId }: { storyId: string }): VNode {
  const viewers = useList(
    (place) => kith.page('/api/story/{storyId}/viewers', { params: { path: { storyId } } }, place),
    [],
  );
  return (
    <Listed from={viewers} empty="Nobody yet.">
      {(each) => <Person key={each.userId} of={{ ...each, id: each.userId }} note={each.reaction} />}
    </Listed>
  );
}

function Picture({
  story: { type, status, mediaUrl, altText, caption, content, backgroundColor },
}: {
  story: Story;
}): VNode {
  const src = mediaUrl ? sameOrigin(mediaUrl) : undefined;
  return (
    <div class="picture" style={{ backgroundColor: backgroundColor ?? undefined }}>
      {src && type === 'image' && <img src={src} alt={altText ?? 'A photo'} />}
      {src && type === 'video' && <video src={src} controls autoPlay muted playsInline />}
      {!src && type !== 'text' && (
        <Written>{status === 'Failed' ? 'This file could not be used.' : 'Processing…'}</Written>
      )}
      {(content || caption) && <Written>{content || caption}</Written>}
    </div>
  );
}

function Responses({
  story: { storyId, userReaction },
  onChange,
}: {
  story: Story;
  onChange: () => unknown;
}): VNode {
  const params = { path: { storyId } };

  // The view is sent at once, and again on leaving. The server keeps the longer.
  useEffect(() => {
    const since = Date.now();
    const sendView = (): void => {
      const body = { viewDurationSeconds: Math.round((Date.now() - since) / 1000) };
      kith.POST('/api/story/{storyId}/views', { params, body }).catch(ignore);
    };
    sendView();
    return sendView;
  }, []);

  async function reply(content: string, api: Writes): Promise<void> {
    await dataOf(api.POST('/api/story/{storyId}/replies', { params, body: { content } }));
    notify('Sent as a message.');
  }

  return (
    <>
      <div class="emoji">
        {(Object.keys(REACTIONS) as (keyof typeof REACTIONS)[]).map((reaction) => (
          <Button
            key={reaction}
            aria-label={reaction}
            aria-pressed={reaction === userReaction}
            onPress={(api) =>
              dataOf(api.POST('/api/story/{storyId}/reactions', { params, body: { reaction } })).then(
                onChange,
              )
            }
          >
            {REACTIONS[reaction]}
          </Button>
        ))}
      </div>
      <ReplyBox draft={`story:${storyId}`} label="Write a reply" onSend={reply} />
    </>
  );
}

export function StoryScreen({ params: { storyId = '' } }: ScreenProps): VNode {
  const me = useMe();
  const params = { path: { storyId } };
  const loading = useLoad(
    () => dataOf(kith.GET('/api/story/{storyId}', { params })),
    [],
    ({ status }) => (status === 'Processing' ? POLL_MS : undefined),
  );
  const remove = (api: Writes): Promise<void> =>
    dataOf(api.DELETE('/api/story/{storyId}', { params })).then(toFeed);

  function show(story: Story): VNode {
    const author = { id: story.userId, fullName: story.fullName, avatarUrl: story.avatarUrl };
    const isMine = author.id === me.id;
    const choices = isMine
      ? [{ label: 'Delete', confirm: 'Delete this story?', onPress: remove }]
      : defences('Story', storyId, author, toFeed);
    const actions = (
      <>
        <span class="muted">
          <Ago at={story.createdAt} />
        </span>
        <Menu label="Story options" choices={choices} />
        <Button class="quiet round" aria-label="Close" onPress={toFeed}>
          <Icon of={X} />
        </Button>
      </>
    );
    return (
      <section class="card story">
        <Screen title={author.fullName} lead={<Avatar of={author} size="small" />} actions={actions}>
          <div class="stage">
            <Picture story={story} />
            <Steps storyId={storyId} />
          </div>
          {isMine ? (
            <Button onPress={() => openDialog('Seen by', <Viewers storyId={storyId} />)}>
              {counted(story.viewCount, 'view')}
            </Button>
          ) : (
            <Responses story={story} onChange={loading.reload} />
          )}
        </Screen>
      </section>
    );
  }

  return <LoadedScreen from={loading}>{show}</LoadedScreen>;
}
