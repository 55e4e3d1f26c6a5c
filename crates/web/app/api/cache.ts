import { QueryCache, QueryClient } from "@tanstack/react-query";
import { hasCode } from "./client";

/** The first item of a query's key. It names what the query reads, and `changes.ts` says which writes affect that. */
export type Topic =
  | "chats"
  | "comments"
  | "comparisons"
  | "config"
  | "exports"
  | "graph"
  | "inbox"
  | "items"
  | "keys"
  | "knowledge"
  | "learning"
  | "library"
  | "log"
  | "me"
  | "members"
  | "memory"
  | "notes"
  | "overrides"
  | "plan"
  | "reviews"
  | "run"
  | "runs"
  | "schedules"
  | "search"
  | "shares"
  // What is read once and never again, such as a source's stored text.
  | "static"
  | "tasks"
  | "ticks"
  | "tokens"
  | "tools"
  | "trash"
  | "uploads"
  | "users"
  | "versions"
  | "watches";

declare module "@tanstack/react-query" {
  interface Register {
    queryKey: readonly [Topic, ...unknown[]];
  }
}

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The server is usually on this machine, so being offline is no reason to wait.
    queries: {
      networkMode: "always",
      staleTime: 2_000,
      // What is read could take an open form off the screen, with all that was typed in it.
      refetchOnWindowFocus: () => document.querySelector("dialog[open] form") === null,
      retry: (count, error) => count < 2 && hasCode(error, "UNREACHABLE"),
    },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({
    onError(error, query) {
      // What was read before is kept through any other failure, but must not outlive its deletion.
      if (hasCode(error, "NOT_FOUND")) query.setState({ data: undefined });
      if (hasCode(error, "UNAUTHORIZED") && query.queryKey[0] !== "me")
        void queryClient.invalidateQueries({ queryKey: ["me"] });
    },
  }),
});
