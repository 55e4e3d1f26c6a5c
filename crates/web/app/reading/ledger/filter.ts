import type { Claim, Source, Unread } from "../../api/types";

/** By the names that they have in the URL. An empty one lets every claim through. */
const CRITERIA = ["verdict", "confidence", "liveness", "cites", "ticked"] as const;

export type Filter = Record<(typeof CRITERIA)[number], string>;

export const filterOf = (parameters: URLSearchParams) =>
  Object.fromEntries(CRITERIA.map((name) => [name, parameters.get(name) ?? ""])) as Filter;

export const NO_FILTER = filterOf(new URLSearchParams());

export const CONFIDENCES = { high: "90% or more", medium: "70 to 89%", low: "Under 70%" };

/** By the rounded figure, which is the one that the reader sees. */
const band = (confidence: number): keyof typeof CONFIDENCES =>
  confidence >= 0.895 ? "high" : confidence >= 0.695 ? "medium" : "low";

export function matches(
  claim: Claim,
  filter: Filter,
  sources: Map<string, Pick<Source, "liveness">>,
  ticks: Set<string>,
  unread: Pick<Unread, "liveness">[] = [],
): boolean {
  const values: Record<keyof Filter, (string | undefined)[]> = {
    verdict: [claim.verdict],
    confidence: [band(claim.confidence)],
    liveness: [...claim.citations.map(({ source }) => sources.get(source)), ...unread].map((page) => page?.liveness),
    cites: claim.citations.map(({ source }) => source),
    ticked: [ticks.has(claim.id) ? "yes" : "no"],
  };
  return CRITERIA.every((name) => !filter[name] || values[name].includes(filter[name]));
}

/** The listed claim after or before `from`, which may itself have left the list, as one that was just ticked does. */
export function neighbour<T>(all: T[], listed: T[], from: T | undefined, by: 1 | -1): T | undefined {
  if (from === undefined) return listed.at(by === 1 ? 0 : -1);
  const at = all.indexOf(from);
  return (by === 1 ? all.slice(at + 1) : all.slice(0, at).reverse()).find((claim) => listed.includes(claim));
}
