// Which chat is open, and where. The dock and the full screen share it.

import { currentWorkspace } from "../api/client";
import { useStored } from "../lib/stored";

export const TABS = { conversation: "Conversation", sources: "Sources", plan: "Plan", knowledge: "Knowledge" };

export interface View {
  /** Empty for a chat that has not begun. */
  chat: string;
  tab: keyof typeof TABS;
}

export const NEW_CHAT: View = { chat: "", tab: "conversation" };

export const useView = () => useStored<View>(`chat:${currentWorkspace()}`, NEW_CHAT, sessionStorage);

export const useDocked = () => useStored("docked", false, sessionStorage);

export const chatPath = (chat: string, tab: View["tab"] = "conversation") =>
  `/chat${chat && `/${chat}`}${tab === "conversation" ? "" : `?tab=${tab}`}`;

export const isChatPath = (path: string) => path.split("/")[1] === "chat";
