import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { useLoad } from '../../shared/load.ts';
import { Empty } from '../../shared/loaded.tsx';
import { navigate, Screen } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { LoadedScreen } from '../parts/loaded-screen.tsx';
import { ReplyBox } from '../parts/writing.tsx';
import type { ScreenProps } from '../screens.ts';
import { ConversationLead, HAS_MOUSE } from './conversation.tsx';

const open = (conversationId: string): void => navigate(`/chat/${conversationId}`, { replace: true });

/** Goes on to the conversation with a member, which their first message starts if there is none. */
export function FirstMessage({ query: { to: userId = '' } }: ScreenProps): VNode {
  async function load(signal: AbortSignal): Promise<Schemas['Profile']> {
    const init = { params: { path: { userId } }, signal };
    const { data: existing } = await kith.GET('/api/Chat/conversations/with/{userId}', init);
    if (existing) open(existing.data.id);
    return dataOf(kith.GET('/api/Authentication/user/{userId}', init));
  }

  async function send(content: string, api: Writes): Promise<void> {
    const message = await dataOf(api.POST('/api/Chat/messages', { body: { recipientId: userId, content } }));
    open(message.conversationId);
  }

  return (
    <LoadedScreen from={useLoad(load, [userId])}>
      {(member) => (
        <section class="card conversation">
          <Screen title={member.fullName} lead={<ConversationLead face={member} />}>
            <div class="thread">
              <Empty>Say hello.</Empty>
            </div>
            <ReplyBox draft={`to:${userId}`} label="Write a message" autofocus={HAS_MOUSE} onSend={send} />
          </Screen>
        </section>
      )}
    </LoadedScreen>
  );
}
