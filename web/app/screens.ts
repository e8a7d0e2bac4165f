import type { FunctionComponent, VNode } from 'preact';
import { matchPath, type Query } from '../shared/router.tsx';
import { Return } from './accounts/return.ts';
import { BlogScreen, PublicBlog } from './blogs/blog.tsx';
import { Blogs, PublicBlogs } from './blogs/blogs.tsx';
import { ConversationScreen } from './chat/conversation.tsx';
import { Conversations } from './chat/conversations.tsx';
import { FirstMessage } from './chat/first-message.tsx';
import { EventScreen } from './events/event.tsx';
import { Events } from './events/events.tsx';
import { GroupScreen } from './groups/group.tsx';
import { Groups } from './groups/groups.tsx';
import { Notifications } from './notifications.tsx';
import { Friends } from './people/friends.tsx';
import { Profile } from './people/profile.tsx';
import { Feed, Saved } from './posts/feed.tsx';
import { PostScreen, PublicPost } from './posts/post.tsx';
import { Hashtag, Search } from './search.tsx';
import { Settings } from './settings/settings.tsx';
import { StoryScreen } from './stories/story.tsx';
import { Ticket, Tickets } from './tickets.tsx';

/** A screen starts afresh when the path changes, so its `params` never do. */
export interface ScreenProps {
  readonly params: Query;
  readonly query: Query;
}

export interface PublicScreenProps extends ScreenProps {
  /** To show in place of what a visitor may not see. */
  readonly signIn: VNode;
}

type Screens<Props> = Readonly<Record<string, FunctionComponent<Props>>>;

/** The first that fits is shown. A new first segment also needs a line in `src/api/web/app.ts`. */
export const MEMBER_SCREENS: Screens<ScreenProps> = {
  '/': Feed,
  '/blogs': Blogs,
  '/blogs/:name': BlogScreen,
  '/chat': Conversations,
  '/chat/new': FirstMessage,
  '/chat/:conversationId': ConversationScreen,
  '/events': Events,
  '/events/:eventId': EventScreen,
  '/forgot-password': Return,
  '/friends': Friends,
  '/friends/:section': Friends,
  '/groups': Groups,
  '/groups/:groupId': GroupScreen,
  '/hashtags/:tag': Hashtag,
  '/notifications': Notifications,
  '/posts/:postId': PostScreen,
  '/profile/:name': Profile,
  '/saved': Saved,
  '/search': Search,
  '/settings': Settings,
  '/settings/:section': Settings,
  '/sign-in': Return,
  '/sign-up': Return,
  '/stories/:storyId': StoryScreen,
  '/tickets': Tickets,
  '/tickets/:ticketId': Ticket,
};

/** What the sitemap lists, and so can be read without an account. */
export const PUBLIC_SCREENS: Screens<PublicScreenProps> = {
  '/blogs': PublicBlogs,
  '/blogs/:name': PublicBlog,
  '/posts/:postId': PublicPost,
};

export function findScreen<Props>(
  screens: Screens<Props>,
  path: string,
): { View: FunctionComponent<Props>; params: Query } | undefined {
  for (const [pattern, View] of Object.entries(screens)) {
    const params = matchPath(pattern, path);
    if (params) return { View, params };
  }
  return undefined;
}
