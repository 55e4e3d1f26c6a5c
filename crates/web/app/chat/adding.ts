import { hasCode } from "../api/client";
import type { Target } from "../api/types";
import { announce } from "../lib/toasts";
import { keep } from "./conversation";
import { createChat, updateChat } from "./queries";
import { NEW_CHAT, useDocked, useView } from "./view";

/** Pins something to the chat that is open, or else to a new one, and docks that chat. */
export function useAddToChat() {
  const [{ chat }, setView] = useView();
  const [, setDocked] = useDocked();
  const pin = async (target: Target) => {
    try {
      if (chat) return await updateChat(chat, { pin: [target] });
    } catch (error) {
      // The chat may have been deleted since it was open.
      if (!hasCode(error, "NOT_FOUND")) throw error;
    }
    return createChat([target]);
  };
  return async (target: Target) => {
    setView({ ...NEW_CHAT, chat: keep(await pin(target)) });
    setDocked(true);
    announce("It is pinned to the chat, under Sources.");
  };
}
