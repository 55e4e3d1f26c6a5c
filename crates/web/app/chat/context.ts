import { createContext, use } from "react";
import type { Conversation, Link, Target } from "../api/types";

interface OpenChat {
  /** Absent until the chat has begun. */
  conversation: Conversation | undefined;
  /** What the screen beside the chat shows, or showed when the chat was made to fill it. */
  open: Link | undefined;
  /** Leaves that out of the messages to come. */
  ignoreOpen: () => void;
  /** Gives the chat's id, and begins it if need be. */
  begin: () => Promise<string>;
  pin: (target: Target) => Promise<unknown>;
}

export const ChatContext = createContext<OpenChat | null>(null);

export function useChat() {
  const chat = use(ChatContext);
  if (!chat) throw new Error("there is no chat outside Chat");
  return chat;
}
