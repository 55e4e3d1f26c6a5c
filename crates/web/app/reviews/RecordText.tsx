import type { RecordView } from "../api/types";
import { dotted } from "../lib/format";

type Described = Pick<RecordView, "authors" | "year" | "journal" | "volume" | "issue" | "pages" | "doi">;

/** Who wrote it, and where it appeared. */
export function imprint({ authors, year, journal, volume, issue, pages, doi }: Described) {
  const names = authors.slice(0, 3).join("; ") + (authors.length > 3 ? " and others" : "");
  const place = [journal, `${volume ?? ""}${issue ? `(${issue})` : ""}`, pages].filter(Boolean).join(", ");
  return dotted(names, year?.toString(), place, doi);
}

export function Abstract({ record }: { record: RecordView }) {
  return record.abstract ? (
    <p className="prose" dir="auto">
      {record.abstract}
    </p>
  ) : (
    <p className="muted">It has no abstract.</p>
  );
}

export function ProposalNote({ proposal }: { proposal: NonNullable<RecordView["proposal"]> }) {
  return (
    <p className="hint">
      <span className="tag accent">A model proposes to {proposal.included ? "include" : "exclude"} it</span>{" "}
      {proposal.reason.replace(/\.$/, "")}. <q dir="auto">{proposal.quote}</q>
    </p>
  );
}
