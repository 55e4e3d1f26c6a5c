import { expect, test } from "vitest";
import { differences } from "./words";

const own = (first: string, second: string) =>
  differences(first, second).map((words) => words.filter(({ isShared }) => !isShared).map(({ text }) => text.trim()));

test("only the words that one text lacks are marked", () => {
  expect(own("It removed 94% of the lead", "It removed 49% of lead")).toEqual([["94%", "the"], ["49%"]]);
  expect(own("the same", "the  same")).toEqual([[], []]);
  expect(own("", "all new")).toEqual([[], ["all", "new"]]);
});
