import "./chat.css";
import { useQuery } from "@tanstack/react-query";
import { MessagesSquare, SquarePen } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Link, Target } from "../api/types";
import { Knowledge } from "../knowledge/Knowledge";
import { IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ForEditors } from "../ui/Editing";
import { Loaded } from "../ui/States";
import { Tabs } from "../ui/Tabs";
import { ChatList, ChatMenu, titleOf } from "./ChatList";
import { ChatContext } from "./context";
import { keep } from "./conversation";
import { PlanTab } from "./PlanTab";
import { chatQuery, createChat, updateChat } from "./queries";
import { Sources } from "./Sources";
import { Thread } from "./Thread";
import { NEW_CHAT, TABS, type View } from "./view";

interface Props {
  view: View;
  onView: (view: View) => void;
  open: Link | undefined;
  onIgnoreOpen: () => void;
  heading: "h1" | "h2";
  /** The buttons that move it. */
  children: ReactNode;
}

/** The one chat surface, wherever it is placed. */
export function Chat({ view, onView, open, onIgnoreOpen, heading: Heading, children }: Props) {
  const [isListing, setListing] = useState(false);
  const query = useQuery(chatQuery(view.chat));
  const conversation = query.data;
  const create = async (pins: Target[]) => {
    const chat = keep(await createChat(pins));
    onView({ ...view, chat });
    return chat;
  };
  const begin = async () => view.chat || create([]);
  const pin = (target: Target) => (view.chat ? updateChat(view.chat, { pin: [target] }).then(keep) : create([target]));
  const show = (chat: string) => {
    setListing(false);
    onView({ ...NEW_CHAT, chat });
  };
  const panel =
    view.tab === "conversation" ? (
      <Thread key={view.chat} />
    ) : (
      <div className="chat-scroll">
        <div className="chat-column">
          {view.tab === "sources" && <Sources />}
          {view.tab === "plan" && <PlanTab />}
          {view.tab === "knowledge" && <Knowledge />}
        </div>
      </div>
    );
  return (
    <ChatContext value={{ conversation, open, ignoreOpen: onIgnoreOpen, begin, pin }}>
      <div className="chat">
        <header className="chat-bar">
          <Heading className="clip grow" dir="auto">
            {conversation ? titleOf(conversation) : "Research"}
          </Heading>
          {conversation && <ChatMenu chat={conversation} onDeleted={() => show("")} />}
          <IconButton icon={MessagesSquare} label="Chats" onClick={() => setListing(true)} />
          <ForEditors>
            <IconButton icon={SquarePen} label="New chat" onClick={() => show("")} />
          </ForEditors>
          {children}
        </header>
        <Tabs label="Chat" names={TABS} value={view.tab} onChange={(tab) => onView({ ...view, tab })}>
          {view.chat ? <Loaded query={query}>{() => panel}</Loaded> : panel}
        </Tabs>
      </div>
      {isListing && (
        <Dialog title="Chats" onClose={() => setListing(false)}>
          <ChatList current={view.chat} onOpen={show} onDeleted={(chat) => chat === view.chat && show("")} />
        </Dialog>
      )}
    </ChatContext>
  );
}
