// A chat as the server has it, kept up to date while an answer grows.

import { queryOptions } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, ok } from "../api/client";
import { queryClient } from "../api/queries";
import type { ChatEvents, Conversation, Turn } from "../api/types";

const WAIT_MS = 5_000;
const RETRY_MS = 2_000;

export const ofChat = (chat: string) => ({ params: { path: { chat } } });

export const chatQuery = (chat: string) =>
  queryOptions({
    queryKey: ["chat", chat],
    queryFn: () => ok(api.GET("/api/chats/{chat}", ofChat(chat))),
    enabled: chat !== "",
  });

export const turnsOf = (chat: string) => queryClient.getQueryData(chatQuery(chat).queryKey)?.turns ?? [];

export const isAnswering = (turn: Turn | undefined) => ["thinking", "searching", "writing"].includes(turn?.state ?? "");

export function keep(conversation: Conversation) {
  queryClient.setQueryData(chatQuery(conversation.id).queryKey, conversation);
  return conversation.id;
}

export function keepTurn(chat: string, turn: Turn) {
  queryClient.setQueryData(chatQuery(chat).queryKey, (now) => {
    if (!now) return now;
    const known = now.turns.find(({ id }) => id === turn.id);
    if (known && known.revision > turn.revision) return now;
    return { ...now, turns: known ? now.turns.with(now.turns.indexOf(known), turn) : [...now.turns, turn] };
  });
}

export function useFollowing(chat: string, isLive: boolean) {
  useEffect(() => {
    if (!isLive) return;
    const stop = new AbortController();
    void follow(chat, stop.signal);
    return () => stop.abort();
  }, [chat, isLive]);
}

async function follow(chat: string, signal: AbortSignal) {
  // Reading the whole chat shows an answer whose server died, and reports a connection that has broken.
  const reread = () => signal.aborted || queryClient.invalidateQueries(chatQuery(chat));
  while (!signal.aborted) {
    try {
      const after = Math.max(0, ...turnsOf(chat).map(({ revision }) => revision));
      const params = { path: { chat }, query: { after, wait_ms: WAIT_MS } };
      // The route has two media types, and only JSON is asked for.
      const { events } = (await ok(
        api.GET("/api/chats/{chat}/events", { params, headers: { accept: "application/json" }, signal }),
      )) as ChatEvents;
      events.forEach(({ turn }) => keepTurn(chat, turn));
      if (events.length === 0) await reread();
    } catch {
      await reread();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
