import { PanelRight } from "lucide-react";
import { useEffect } from "react";
import { useLocation } from "wouter";
import { useQueryString, useTitle } from "../lib/hooks";
import { keysOf } from "../lib/vocabulary";
import { IconButton } from "../ui/Button";
import { Chat } from "./Chat";
import { TABS, type View, chatPath, useDocked, useView } from "./view";
import { carrying, useCarried, useLastScreen } from "./beside";

export default function ChatScreen({ chat = "" }: { chat?: string }) {
  useTitle("Research");
  const [, navigate] = useLocation();
  const [parameters] = useQueryString();
  const [, setView] = useView();
  const [, setDocked] = useDocked();
  const [lastScreen] = useLastScreen();
  const tab = keysOf(TABS).find((name) => name === parameters.get("tab")) ?? "conversation";
  useEffect(() => setView({ chat, tab }), [chat, tab, setView]);
  const open = useCarried();
  const show = (next: View) => {
    const isSame = !chat || next.chat === chat;
    navigate(chatPath(next.chat, next.tab), { replace: isSame, state: carrying(isSame ? open : undefined) });
  };
  const dock = () => {
    setDocked(true);
    navigate(lastScreen);
  };
  return (
    <div className="chat-screen">
      <Chat
        heading="h1"
        view={{ chat, tab }}
        onView={show}
        open={open}
        onIgnoreOpen={() => navigate(chatPath(chat, tab), { replace: true })}
      >
        <IconButton icon={PanelRight} label="Dock beside the screen" className="square dockable" onClick={dock} />
      </Chat>
    </div>
  );
}
