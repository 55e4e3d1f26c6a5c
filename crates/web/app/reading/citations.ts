import type { Citation, Claim, Run, Source } from "../api/types";

/** The number of each cited source, by its id. They go by first citation, as in every export. */
export function citedSources({ claims, disagreements }: Pick<Run, "claims" | "disagreements">): Map<string, number> {
  const citations = [
    ...claims.flatMap((claim) => claim.citations),
    ...disagreements.flatMap(({ first, second }) => [first, second]),
  ];
  return new Map([...new Set(citations.map(({ source }) => source))].map((id, index) => [id, index + 1]));
}

/** One group for each source and page, since each has one marker. */
export function byPlace(citations: Citation[]): [Citation, ...Citation[]][] {
  const groups = new Map<string, [Citation, ...Citation[]]>();
  for (const citation of citations) {
    const key = `${citation.source}/${citation.page ?? ""}`;
    groups.set(key, [...(groups.get(key) ?? []), citation] as [Citation, ...Citation[]]);
  }
  return [...groups.values()];
}

/** Excerpts run on only where they did in their source. Joining others would suggest an argument. */
export function runningOn(claims: Claim[]): Claim[][] {
  const groups: Claim[][] = [];
  for (const claim of claims) {
    const group = groups.at(-1);
    const [before, after] = [group?.at(-1)?.citations.at(-1), claim.citations[0]];
    if (group && before && after?.source === before.source && [0, 1].includes(after.start - before.end))
      group.push(claim);
    else groups.push([claim]);
  }
  return groups;
}

/** What a reader must know wherever the source is cited. */
export function alarm({ retraction }: Source): string | undefined {
  return retraction.status === "retracted"
    ? "Retracted"
    : retraction.status === "concern"
      ? "Expression of concern"
      : undefined;
}
