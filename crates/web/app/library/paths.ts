import type { Target } from "../api/types";

export const collectionPath = (name: string) => `/library/${encodeURIComponent(name)}`;

/** `at` is the byte at which a passage starts. */
export const documentPath = (collection: string, document: string, at?: number) =>
  `${collectionPath(collection)}?${new URLSearchParams({ document, ...(at !== undefined && { at: String(at) }) })}`;

export function targetPath(target: Target) {
  if (target.kind === "run") return `/runs/${target.run}`;
  if (target.kind === "document") return documentPath(target.collection, target.document);
  return target.kind === "collection" ? collectionPath(target.collection) : "/library";
}
