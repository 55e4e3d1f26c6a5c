// Files on their way into collections. The queue lives outside React, so that it goes on when its screen is left.

import { queryClient } from "../api/queries";
import type { Imported } from "../api/types";
import { addToCollection } from "../api/upload";
import { capitalised } from "../lib/format";
import { createStore } from "../lib/store";
import { announce } from "../ui/Toasts";
import { collectionPath } from "./paths";

export interface Import {
  collection: string;
  file: File;
  /** The share that has been sent, once its turn has come. At 1 the server is reading it. */
  sent?: number;
  result?: Imported;
  error?: Error;
}

export const imports = createStore<Import[]>([]);

export const isPending = ({ result, error }: Import) => !result && !error;

let lastTurn = Promise.resolve();

/** One at a time, since a collection takes one change at a time. */
export function enqueue(collection: string, files: File[]) {
  imports.set([...imports.get().filter(isPending), ...files.map((file) => ({ collection, file }))]);
  addEventListener("beforeunload", warn);
  for (const file of files) lastTurn = lastTurn.then(() => send(collection, file));
}

async function send(collection: string, file: File) {
  const note = (news: Partial<Import>) =>
    imports.set(imports.get().map((entry) => (entry.file === file ? { ...entry, ...news } : entry)));
  try {
    note({ sent: 0 });
    note({ result: await addToCollection(collection, file, (sent) => note({ sent })) });
  } catch (cause) {
    const error = cause instanceof Error ? cause : new Error(String(cause));
    note({ error });
    if (location.pathname !== collectionPath(collection)) announce(error);
  }
  if (!imports.get().some(isPending)) removeEventListener("beforeunload", warn);
  void queryClient.invalidateQueries({
    predicate: ({ queryKey }) => queryKey[0] === "collection" || queryKey[0] === "collections",
  });
}

const warn = (event: Event) => event.preventDefault();

export function outcomeOf({ added, updated, unchanged, removed, skipped, failed }: Imported): string {
  const counts = Object.entries({ added, updated, unchanged, removed, skipped, failed: failed.length }).filter(
    ([, count]) => count > 0,
  );
  const isOne = counts.length === 1 && counts[0]?.[1] === 1;
  return capitalised(
    counts.map(([word, count]) => (isOne ? word : `${count} ${word}`)).join(", ") || "nothing changed",
  );
}
