// From the form on the Choose screen to the request that creates a run.

import type { Dials, NewRun } from "../api/types";
import { items } from "../lib/format";
import { keysOf } from "../lib/vocabulary";
import type { Values } from "../ui/Form";

export const SOURCES: Record<Dials["sources"][number], string> = {
  web: "Web",
  scholarly: "Scholarly",
  code: "Code",
  library: "Library",
};

/** Only the dials that differ from `usual`, so that the rest stay the methodology's. */
export function changedDials({ sources, budget, ...plain }: Dials, value: Values): Record<string, string> {
  const all = keysOf(SOURCES);
  const dials: [name: string, usual: string, chosen: string][] = [
    [
      "sources",
      all.filter((source) => sources.includes(source)).join(),
      all.filter((source) => value(`sources.${source}`)).join(),
    ],
  ];
  for (const [name, usual] of Object.entries(plain))
    dials.push([name, String(usual), value(name).trim() || String(usual)]);
  for (const [name, usual] of Object.entries(budget))
    dials.push([`budget.${name}`, String(usual ?? "none"), value(`budget.${name}`) || "none"]);
  return Object.fromEntries(
    dials.filter(([, usual, chosen]) => usual !== chosen).map(([name, , chosen]) => [name, chosen]),
  );
}

/** Whether a report of this format can be given a length. Most formats need a model to write to one. */
export const takesLength = (format: string, hasModel: boolean) =>
  format === "executive" || (hasModel && ["survey", "memo", "matrix", "answer"].includes(format));

export function runOptions(value: Values): NewRun["options"] {
  return {
    language: value("language") || null,
    search_language: value("search_language") || null,
    allow_domains: items(value("allow_domains"), /[,\s]/),
    deny_domains: items(value("deny_domains"), /[,\s]/),
    ...(value("whole_searches") && { whole_searches: true }),
    ...(value("providers") && { providers: items(value("providers")) }),
  };
}
