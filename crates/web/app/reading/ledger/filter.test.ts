import { expect, test } from "vitest";
import type { Claim } from "../../api/types";
import { filterOf, matches, neighbour } from "./filter";

const citations = ["s1", "s2"].map((source) => ({ source, quote: "", start: 0, end: 0, page: null }));
const claim: Claim = {
  id: "c1",
  text: "",
  verdict: "partial",
  confidence: 0.896,
  reason: "",
  citations,
  verbatim: false,
  premises: [],
  remarks: [],
};
const sources = new Map([
  ["s1", { liveness: "live" as const }],
  ["s2", { liveness: "dead" as const }],
]);

test.each([
  ["", true],
  ["verdict=partial&confidence=high&liveness=dead&cites=s2&ticked=yes", true],
  ["verdict=supported", false],
  ["confidence=medium", false],
  ["liveness=stale", false],
  ["cites=s3", false],
  ["ticked=no", false],
])("the filter %j passes the claim: %s", (query, passes) => {
  expect(matches(claim, filterOf(new URLSearchParams(query)), sources, new Set(["c1"]))).toBe(passes);
});

test("stepping goes on from a claim that has left the list, and stops at the ends", () => {
  const step = (from: number | undefined, by: 1 | -1) => neighbour([1, 2, 3, 4], [1, 4], from, by);
  expect([step(2, 1), step(3, -1), step(4, 1), step(1, -1), step(undefined, 1), step(undefined, -1)]).toEqual([
    4,
    1,
    undefined,
    undefined,
    1,
    4,
  ]);
});
