// Files on their way into collections. The queue lives outside React, so that it goes on when its screen is left.

import { queryClient } from "../api/cache";
import type { Imported } from "../api/types";
import { addToCollection } from "../api/upload";
import { capitalised, place } from "../lib/format";
import { createStore } from "../lib/store";
import { announce } from "../lib/toasts";
import { cut, encode } from "../quotes/bytes";
import { collectionIn } from "./address";
import { type Failure, dismissFailures, keepFailure } from "./failures";
import { readCollection, readCollections } from "./queries";

export interface Import {
  id: number;
  collection: string;
  file: File;
  /** The share that has been sent, once its turn has come. At 1 the server is reading it. */
  sent?: number;
  /** The collection has an upload of its name, so it waits to be settled. */
  clashes?: boolean;
  result?: Imported;
}

type ClashChoice = "replace" | "keep both";

/** The server keeps only this many bytes, from the end of a name. */
const LONGEST_NAME = 150;

/** One that fails leaves this list for that of `failures.ts`. */
export const imports = createStore<Import[]>([]);

export const isPending = ({ result }: Import) => !result;

export const isWaiting = ({ sent, clashes }: Import) => sent === undefined && !clashes;

let lastId = 0;
let lastTurn = Promise.resolve();

/** Earlier files leave the list if they were added. */
export function enqueue(collection: string, files: File[]) {
  const entries = files.map((file) => ({ id: ++lastId, collection, file }));
  show([...imports.get().filter((entry) => !entry.result), ...entries]);
  for (const entry of entries) queue(entry);
}

export function resolveClash(entries: Import[], choice: ClashChoice) {
  show(imports.get().map((entry) => (entries.includes(entry) ? { ...entry, clashes: false } : entry)));
  for (const entry of entries) queue(entry, choice);
}

/** Those whose turn has not come are then never sent. */
export function dismiss(entries: Import[]) {
  const ids = new Set(entries.map(({ id }) => id));
  show(imports.get().filter(({ id }) => !ids.has(id)));
}

function show(entries: Import[]) {
  imports.set(entries);
  if (entries.some(isPending)) addEventListener("beforeunload", warn);
  else removeEventListener("beforeunload", warn);
}

const note = ({ id }: Import, news: Partial<Import>) =>
  show(imports.get().map((entry) => (entry.id === id ? { ...entry, ...news } : entry)));

/** One at a time, since a collection takes one change at a time. */
function queue(entry: Import, choice?: ClashChoice) {
  lastTurn = lastTurn.then(() => send(entry, choice));
}

async function send(entry: Import, choice?: ClashChoice) {
  if (!imports.get().some(({ id }) => id === entry.id)) return;
  const { collection } = entry;
  // The words are the same for every file, so that a folder gives one toast.
  const tellIfAway = () => {
    if (collectionIn(location.pathname) !== collection || new URLSearchParams(location.search).has("document"))
      announce(new Error(`Not every file was added to “${collection}”. Open it to see why.`));
  };
  const fail = (error: Failure["error"]) => {
    keepFailure(collection, entry.file, error);
    dismiss([entry]);
    tellIfAway();
  };
  try {
    const name = choice === "replace" ? entry.file.name : freeName(entry.file.name, await uploadsIn(collection));
    if (name !== entry.file.name && !choice) {
      note(entry, { clashes: true });
      tellIfAway();
      return;
    }
    const file = name === entry.file.name ? entry.file : new File([entry.file], name);
    note(entry, { file, sent: 0 });
    const result = await addToCollection(collection, file, (sent) => note(entry, { sent }));
    const [failed] = result.failed;
    if (failed) fail(failed.error);
    else {
      note(entry, { result });
      dismissFailures(collection, entry.file.name);
    }
  } catch (cause) {
    fail(cause instanceof Error ? cause : { message: String(cause) });
  }
  void queryClient.invalidateQueries({ queryKey: ["library"] });
}

/** A name as the server stores it, on a file system that may ignore case. */
function asStored(name: string) {
  const bytes = encode(name.replace(/[<>:"|?*]/g, "_"));
  const kept = cut(bytes, { start: Math.max(0, bytes.length - LONGEST_NAME), end: bytes.length });
  // What is left of a character that was cut in two goes as well.
  return kept.replace(/^\uFFFD*[. ]*|[. ]+$/g, "").toLowerCase();
}

/** The names that an upload would replace. A file that was added by its path lies elsewhere, and is safe. */
async function uploadsIn(collection: string): Promise<Set<string>> {
  const { collections } = await readCollections();
  if (!collections.some(({ name }) => name === collection)) return new Set();
  const { sources } = await readCollection(collection, { limit: 1 });
  const uploads = sources.filter((url) => /^file:.*\/library\/[\da-f]+\/[^/]+$/.test(url));
  return new Set(uploads.map((url) => asStored(place(url))));
}

/** `notes.md`, or if that is taken `notes (2).md`, and so on. */
function freeName(name: string, taken: Set<string>): string {
  let free = name;
  for (let copy = 2; taken.has(asStored(free)); copy++) free = name.replace(/(\.[^.]*)?$/, ` (${copy})$1`);
  return free;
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
