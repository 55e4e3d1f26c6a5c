// The screen that the chat is docked beside.

import { useQuery } from "@tanstack/react-query";
import { useRoute } from "wouter";
import { useHistoryState, usePathname } from "wouter/use-browser-location";
import { currentWorkspace } from "../api/client";
import type { Link } from "../api/types";
import { runQuery } from "../history/queries";
import { useQueryString } from "../lib/hooks";
import { useStored } from "../lib/stored";
import { collectionIn } from "../library/address";
import { collectionsQuery, documentQuery } from "../library/queries";

/** The address from which the chat was made to fill the screen. */
export const useLastScreen = () => useStored("beside", "/", sessionStorage);

/**
 * The state of the history's entry for a chat that fills the screen. It carries along what was open beside the chat,
 * which would otherwise fall back on the whole library.
 */
export const carrying = (open: Link | undefined) => ({ open, workspace: currentWorkspace() });

export function useCarried(): Link | undefined {
  const state = useHistoryState<Partial<ReturnType<typeof carrying>> | null>();
  // The entry may outlive the chat's move to a workspace of its own.
  return state?.workspace === currentWorkspace() ? state.open : undefined;
}

/** The run, collection or document on the screen, if the workspace holds it. */
export function useOpenLink(): Link | undefined {
  const [, onRun] = useRoute("/runs/:id");
  const shelf = collectionIn(usePathname());
  const document = useQueryString()[0].get("document");
  const run = useQuery({ ...runQuery(onRun?.id ?? ""), enabled: onRun !== null }).data;
  const library = useQuery({ ...collectionsQuery, enabled: shelf !== undefined }).data;
  const title = useQuery({
    ...documentQuery(shelf ?? "", document ?? ""),
    enabled: Boolean(shelf && document),
  }).data?.title;
  if (run?.workspace === currentWorkspace())
    return { target: { kind: "run", run: run.id }, title: run.topic ?? run.question, home: null };
  const collection = library?.collections.find(({ name }) => name === shelf)?.name;
  if (collection === undefined) return undefined;
  return document && title !== undefined
    ? { target: { kind: "document", collection, document }, title: title || document, home: null }
    : { target: { kind: "collection", collection }, title: collection, home: null };
}
