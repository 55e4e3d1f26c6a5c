import { expect, test } from "vitest";
import { collectionIn } from "./address";
import { collectionPath, documentPath } from "./paths";

const NAMES = ["R&D 2024/25", "Q&A", "%26", "100%", "a+b=c", "C#", "why?", "a\\b", "$1, @2; 3:", "../up", "論文 🧪"];

test.each(NAMES)("the name %s comes back from an address as it went in", (name) => {
  const visited = (path: string) => new URL(path, "http://localhost");
  expect(collectionIn(visited(collectionPath(name)).pathname)).toBe(name);
  const { pathname, searchParams } = visited(documentPath(name, name));
  expect([collectionIn(pathname), searchParams.get("document")]).toEqual([name, name]);
});
