// What each write makes stale. The client notes a write when it succeeds, and `refresh` reads its topics again. These
// are two steps so that a dialog can close, or a screen be left, before what it showed is read again.
// `following.ts` does the same for the writes that the server reports.

import { type Topic, queryClient } from "./cache";
import { api } from "./client";
import type { paths } from "./schema";

/** Any write is logged and may be found by a search. `me` has the person's roles and spending, and is never polled. */
const ALWAYS: Topic[] = ["log", "search", "me"];

/** Chats and items show the titles of runs and documents, and the library counts how often each document is cited. */
const RUNS: Topic[] = [
  "run",
  "runs",
  "comparisons",
  "ticks",
  "versions",
  "chats",
  "items",
  "library",
  "knowledge",
  "graph",
  "memory",
  "uploads",
];
const LIBRARY: Topic[] = ["library", "chats", "items", "uploads", "config"];
/** A watch and its hits show the name of the entity or claim that is watched. */
const KNOWLEDGE: Topic[] = ["knowledge", "graph", "watches", "inbox"];

/**
 * By the route of the write. A route that is not listed makes everything stale, and so does any `DELETE`. Settings,
 * undoing, restoring and a chat's tools are left out on purpose, since they can change anything.
 */
const AFFECTS: Partial<Record<keyof paths, Topic[]>> = {
  "/api/audits": RUNS,
  "/api/canvas": ["graph"],
  "/api/canvas/notes": ["graph"],
  "/api/canvas/notes/{note}": ["graph"],
  "/api/chats": ["chats"],
  "/api/chats/{chat}": ["chats", "graph"],
  "/api/chats/{chat}/brief": [],
  "/api/claims": KNOWLEDGE,
  "/api/claims/{claim}": KNOWLEDGE,
  "/api/comparisons": RUNS,
  "/api/entities": KNOWLEDGE,
  "/api/entities/{entity}": KNOWLEDGE,
  "/api/inbox/{hit}/review": ["inbox", "watches", "tasks", ...RUNS],
  "/api/items": ["items", "library", "chats"],
  "/api/knowledge/learn": KNOWLEDGE,
  "/api/library/{collection}/move": LIBRARY,
  "/api/library/{collection}/reindex": LIBRARY,
  "/api/library/{collection}/sources": LIBRARY,
  "/api/me/keys/{name}": ["keys", "config", "tools"],
  "/api/memory/forget": ["memory"],
  "/api/merge/entities": [...KNOWLEDGE, "trash"],
  "/api/merge/notes": ["notes", "trash"],
  "/api/notes": ["notes"],
  "/api/notes/{note}": ["notes"],
  "/api/notes/{note}/publish": ["notes", ...LIBRARY],
  "/api/plan": ["plan"],
  "/api/plan/{part}": ["plan"],
  "/api/reader/save": LIBRARY,
  "/api/reviews": ["reviews", "uploads"],
  "/api/reviews/{review}": ["reviews"],
  "/api/reviews/{review}/acceptances": ["reviews"],
  "/api/reviews/{review}/appraisals": ["reviews"],
  "/api/reviews/{review}/decisions": ["reviews"],
  "/api/reviews/{review}/extractions": ["reviews"],
  "/api/reviews/{review}/imports": ["reviews", "uploads"],
  "/api/reviews/{review}/judgements": ["reviews"],
  "/api/reviews/{review}/numbers": ["reviews"],
  "/api/reviews/{review}/proposals": ["reviews"],
  "/api/reviews/{review}/reports": ["reviews", ...RUNS],
  "/api/reviews/{review}/texts": ["reviews", "uploads"],
  // A schedule shows the last run that it started.
  "/api/runs": ["schedules", ...RUNS],
  "/api/runs/{id}": RUNS,
  "/api/runs/{id}/answer": RUNS,
  "/api/runs/{id}/approve": RUNS,
  "/api/runs/{id}/cancel": RUNS,
  "/api/runs/{id}/comments": ["comments"],
  "/api/runs/{id}/continue": RUNS,
  "/api/runs/{id}/exports": ["exports"],
  "/api/runs/{id}/overrule": RUNS,
  "/api/runs/{id}/pause": RUNS,
  "/api/runs/{id}/rerun": RUNS,
  "/api/runs/{id}/resume": RUNS,
  "/api/runs/{id}/retry": RUNS,
  "/api/runs/{id}/revise": RUNS,
  "/api/runs/{id}/reword": RUNS,
  "/api/runs/{id}/shares": ["shares"],
  "/api/runs/{id}/sources": RUNS,
  "/api/runs/{id}/ticks": ["ticks"],
  "/api/runs/{id}/verify": RUNS,
  "/api/schedules": ["schedules"],
  "/api/schedules/{schedule}": ["schedules"],
  "/api/schedules/{schedule}/run": ["schedules", ...RUNS],
  "/api/search/library": [],
  "/api/session/oidc": [],
  "/api/suggestions": [],
  "/api/tasks": ["tasks", "uploads"],
  "/api/tasks/{task}": ["tasks"],
  "/api/tasks/{task}/evidence": ["tasks", "uploads"],
  "/api/tokens": ["tokens"],
  "/api/tools": ["tools"],
  "/api/uploads": ["uploads"],
  "/api/users": ["users"],
  "/api/users/{user}": ["users", "members", "config"],
  "/api/watches": ["watches", "inbox"],
  "/api/watches/{watch}": ["watches", "inbox"],
  "/api/watches/{watch}/check": ["watches", "inbox", "library"],
  "/api/workspace/members": ["members"],
  "/api/workspace/members/{user}": ["members"],
  "/api/workspace/overrides": ["overrides", "config", "tools"],
};

export type Stale = Topic | "everything";

/** What a write makes stale. `method` may be in either case. */
export function topicsOf(method: string, route: string): Stale[] {
  const topics = method.toUpperCase() === "DELETE" ? undefined : AFFECTS[route as keyof paths];
  return topics ? [...ALWAYS, ...topics] : ["everything"];
}

/** Invalidates the topics, and empties the set. */
export function invalidate(topics: Set<Stale>) {
  const taken = new Set(topics);
  topics.clear();
  // Something may have been deleted. A screen that is not on show then starts afresh, so that Back does not show it.
  if (taken.has("everything")) {
    for (const query of queryClient.getQueryCache().getAll())
      if (query.queryKey[0] !== "static" && query.getObserversCount() === 0) query.setState({ data: undefined });
  }
  void queryClient.invalidateQueries({
    predicate: ({ queryKey }) => taken.has("everything") || taken.has(queryKey[0]),
  });
}

const stale = new Set<Stale>();

export function noteWrite(method: string, route: keyof paths) {
  for (const topic of topicsOf(method, route)) stale.add(topic);
}

api.use({
  onResponse({ request, response, schemaPath }) {
    if (request.method !== "GET" && response.ok) noteWrite(request.method, schemaPath as keyof paths);
  },
});

/** Invalidates what has been written to since the last call. */
export function refresh() {
  invalidate(stale);
}

/** Invalidates everything. A refused write calls for this, since it shows that the page is out of date somewhere. */
export function refreshAll() {
  stale.add("everything");
  refresh();
}
