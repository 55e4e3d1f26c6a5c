// What a search found, as the entries of the palette.

import { BookOpen, FileText, Library, ListChecks, type LucideIcon, Quote, StickyNote } from "lucide-react";
import type { Matches } from "../api/types";
import { date, dotted, number } from "../lib/format";
import { pathInWorkspace } from "../lib/session";
import { hitPath } from "../library/hits";
import { targetPath } from "../library/paths";

export interface Entry {
  name: string;
  icon: LucideIcon;
  detail?: string;
  /** Where it leads, or else what it does to the palette. */
  to: string | (() => void);
}

const dated = ({ created_at, repeats }: Matches["runs"][number]) =>
  dotted(date(created_at), repeats > 0 && `latest of ${number(repeats + 1)}`);

/** By the heading of each kind. `workspaces` are the person's own. */
export function resultsOf(
  found: Matches,
  words: string,
  workspaces: { id: string; name: string }[],
): Record<string, Entry[]> {
  const aliased = ({ link: { target, title, home }, hit }: Matches["aliased"][number]): Entry => {
    const holder = workspaces.find(({ id }) => id === home?.workspace);
    const path = hit ? hitPath(hit, words) : targetPath(target);
    return {
      name: title,
      icon: { run: BookOpen, document: FileText, collection: Library, library: Library }[target.kind],
      detail: dotted(`Alias from ${holder?.name ?? "another workspace"}`, hit?.text),
      // Someone who is no member at its home has it only as an item here.
      to: !holder ? "/workspace/items" : target.kind === "run" ? path : pathInWorkspace(path, holder.id),
    };
  };
  return {
    Runs: found.runs.map((match) => ({
      name: match.text,
      icon: BookOpen,
      detail: dotted(`Run ${match.run}`, dated(match)),
      to: `/runs/${match.run}`,
    })),
    Claims: found.claims.map((match) => ({
      name: match.text,
      icon: Quote,
      detail: dotted("Claim", match.verdict, dated(match), match.question),
      to: `/runs/${match.run}?claim=${match.claim ?? ""}`,
    })),
    Notes: found.notes.map(({ id, title, excerpt, updated_at }) => ({
      name: title,
      icon: StickyNote,
      detail: dotted("Note", date(updated_at), excerpt),
      to: `/workspace/notes?note=${id}`,
    })),
    Tasks: found.tasks.map(({ id, title, excerpt, updated_at }) => ({
      name: title,
      icon: ListChecks,
      detail: dotted("Task", date(updated_at), excerpt),
      to: `/tasks/${id}`,
    })),
    Documents: found.library.map((hit) => ({
      name: hit.title,
      icon: FileText,
      detail: dotted(hit.collection, hit.text),
      to: hitPath(hit, words),
    })),
    Aliases: found.aliased.map(aliased),
  };
}
