import { expect, test } from "vitest";
import { locate } from "./locate";

const marked = (runs: string[], quote: string, before = "") =>
  [...locate(runs, quote, before)].map(([run, { start, end }]) => `${run}:${runs[run]?.slice(start, end) ?? ""}`);

test("a quote is found across lines, hyphens and ligatures", () => {
  expect(marked(["𠮷🧪 東京. The ﬁlter re-", "moved lead. More."], "The filter removed lead.")).toEqual([
    "0:The ﬁlter re-",
    "1:moved lead.",
  ]);
});

test("the text before a quote picks among its repeats", () => {
  expect(marked(["It failed.", "Then it failed.", "It failed."], "it failed.", "It failed. Then ")).toEqual([
    "1:it failed.",
  ]);
});

test("a quote that a note interrupts is marked from its opening to its ending", () => {
  const runs = ["The lighthouse stands on the northern rock", "12", "and is seen from every harbour of the bay."];
  expect(
    marked(runs, "The lighthouse stands on the northern rock and is seen from every harbour of the bay."),
  ).toHaveLength(3);
});

test("a different figure, or no text at all, marks nothing", () => {
  expect(marked(["It removed 49% of lead."], "It removed 94% of lead.")).toEqual([]);
  expect(marked(["Anything."], "")).toEqual([]);
  expect(marked([], "A scanned page.")).toEqual([]);
});
