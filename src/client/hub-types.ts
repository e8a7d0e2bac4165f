// Written by "npm run generate".
import type { components } from './openapi.ts';

type Schemas = components['schemas'];

export interface Hubs {
  '/hubs/notification': {
    events: {
      ReceiveNotification: Schemas['Hub.event.ReceiveNotification']['argument'];
      NotificationRead: Schemas['Hub.event.NotificationRead']['argument'];
      NotificationDeleted: Schemas['Hub.event.NotificationDeleted']['argument'];
      NotificationBatchRead: Schemas['Hub.event.NotificationBatchRead']['argument'];
      NotificationCountUpdated: Schemas['Hub.event.NotificationCountUpdated']['argument'];
    };
    methods: {
    };
  };
  '/notificationHub': Hubs['/hubs/notification'];
  '/hubs/chat': {
    events: {
      ReceiveMessage: Schemas['Hub.event.ReceiveMessage']['argument'];
      MessageEdited: Schemas['Hub.event.MessageEdited']['argument'];
      MessageUpdated: Schemas['Hub.event.MessageUpdated']['argument'];
      MessageDeleted: Schemas['Hub.event.MessageDeleted']['argument'];
      MessageReaction: Schemas['Hub.event.MessageReaction']['argument'];
      MessageRead: Schemas['Hub.event.MessageRead']['argument'];
      UserTyping: Schemas['Hub.event.UserTyping']['argument'];
      ConversationUpdated: Schemas['Hub.event.ConversationUpdated']['argument'];
      IncomingCall: Schemas['Hub.event.IncomingCall']['argument'];
      CallUpdated: Schemas['Hub.event.CallUpdated']['argument'];
      CallSignal: Schemas['Hub.event.CallSignal']['argument'];
      StrangerMatched: Schemas['Hub.event.StrangerMatched']['argument'];
      StrangerMessage: Schemas['Hub.event.StrangerMessage']['argument'];
      StrangerLeft: Schemas['Hub.event.StrangerLeft']['argument'];
    };
    methods: {
      JoinConversation(conversationId: Schemas['Hub.method.JoinConversation']['arguments']['conversationId']): void;
      LeaveConversation(conversationId: Schemas['Hub.method.LeaveConversation']['arguments']['conversationId']): void;
      SendMessage(message: Schemas['Hub.method.SendMessage']['arguments']['message']): Schemas['Hub.method.SendMessage']['result'];
      Typing(conversationId: Schemas['Hub.method.Typing']['arguments']['conversationId'], isTyping?: Schemas['Hub.method.Typing']['arguments']['isTyping']): void;
      MarkRead(conversationId: Schemas['Hub.method.MarkRead']['arguments']['conversationId'], sequence?: Schemas['Hub.method.MarkRead']['arguments']['sequence']): void;
      React(messageId: Schemas['Hub.method.React']['arguments']['messageId'], type?: Schemas['Hub.method.React']['arguments']['type']): void;
      CallSignal(callId: Schemas['Hub.method.CallSignal']['arguments']['callId'], toUserId: Schemas['Hub.method.CallSignal']['arguments']['toUserId'], signal: Schemas['Hub.method.CallSignal']['arguments']['signal']): void;
      SetForeground(isForeground: Schemas['Hub.method.SetForeground']['arguments']['isForeground']): void;
    };
  };
  '/hubs/feed': {
    events: {
      NewPosts: Schemas['Hub.event.NewPosts']['argument'];
      PostChanged: Schemas['Hub.event.PostChanged']['argument'];
      CommentAdded: Schemas['Hub.event.CommentAdded']['argument'];
    };
    methods: {
      WatchPosts(ids: Schemas['Hub.method.WatchPosts']['arguments']['ids']): Schemas['Hub.method.WatchPosts']['result'];
    };
  };
  '/hubs/onlineusers': {
    events: {
      UserOnline: Schemas['Hub.event.UserOnline']['argument'];
      UserOffline: Schemas['Hub.event.UserOffline']['argument'];
    };
    methods: {
      GetOnlineUsers(): Schemas['Hub.method.GetOnlineUsers']['result'];
    };
  };
  '/hubs/chat-online': {
    events: {
      UserOnline: Schemas['Hub.event.UserOnline']['argument'];
      UserOffline: Schemas['Hub.event.UserOffline']['argument'];
    };
    methods: {
      GetOnlineUsers(): Schemas['Hub.method.GetOnlineUsers']['result'];
    };
  };
}
