import { expect, test } from "vitest";
import { inStudioTerms } from "./advice";
import { deedOf } from "./deeds";

test.each([
  ["`researchx runs list` shows the ids.", "History shows the ids."],
  [
    "Store it with `researchx secrets set OPENAI_API_KEY`, or pass `--model none`.",
    "Store it under Settings › Secrets, or choose the model “none”.",
  ],
  [
    "Switch it on with `researchx config set features.research true`.",
    "Switch it on by setting “Research” (Settings › All settings › Features) to On.",
  ],
  ["Raise `model.timeout_seconds`.", "Raise “Timeout, in seconds” (Settings › Models)."],
  ["search.web is false", "“Web search” (Settings › Search) is Off"],
  ["Use `researchx config set` there.", "Use the command line there."],
])("%s", (said, shown) => expect(inStudioTerms(said)).toBe(shown));

test("what only looks like a setting stays as it is", () => {
  for (const said of ["there is no `library.md`", "https://search.example/a failed", "Add json to search.formats"])
    expect(inStudioTerms(said)).toBe(said);
});

test("an action is put in words, with or without an entry of its own", () => {
  expect(["watches.delete", "entities.merge", "runs.create"].map(deedOf)).toEqual([
    "deleted a watch",
    "merged an entity",
    "started a run",
  ]);
});
