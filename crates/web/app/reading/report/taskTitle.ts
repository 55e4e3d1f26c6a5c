import type { Claim, Finding } from "../../api/types";

const LONGEST_TITLE = 120;

/**
 * The title that a task made from a finding starts with. A heading such as "Answer" tells nothing in a list of tasks, so
 * it is followed by what was found, or for a table by what was asked. A fact-check's heading is a statement already.
 */
export function taskTitleOf(finding: Finding, claims: Map<string, Claim>, question: string): string {
  const first = finding.table ? undefined : claims.get(finding.claims[0] ?? "");
  const title = finding.ruling ? finding.heading : `${finding.heading}: ${first?.text ?? question}`;
  const letters = Array.from(title.replace(/\s+/g, " ").replaceAll("`", ""));
  if (letters.length <= LONGEST_TITLE) return letters.join("");
  const start = letters.slice(0, LONGEST_TITLE - 1).join("");
  return `${start.replace(/ \S{0,20}$/, "")}…`;
}
