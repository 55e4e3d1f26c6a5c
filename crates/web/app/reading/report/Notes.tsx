import { Link } from "wouter";
import type { ReportNote } from "../../api/types";
import { compact, counted, dotted, duration, moment, money } from "../../lib/format";
import { LABELS, type Label } from "../../lib/vocabulary";
import { Advice } from "../../ui/Notice";
import { VerdictMark } from "../../ui/Verdict";
import { useRoom } from "../room";

/** How the report was made, what its marks mean, and what it cost. */
export function Notes({ notes }: { notes: ReportNote[] }) {
  const { run } = useRoom();
  const { searches, pages, prompt_tokens, completion_tokens, money: cost } = run.usage;
  const tokens = prompt_tokens + completion_tokens;
  const models = [...new Set(Object.values(run.provenance.models))];
  return (
    <ul className="stack muted">
      {notes.map((note, index) => (
        <Note key={index} note={note} />
      ))}
      <li>
        {dotted(
          duration(run.elapsed_ms / 1000),
          counted(searches, "search", "searches"),
          counted(pages, "page"),
          tokens > 0 && `${compact(tokens)} tokens`,
          cost > 0 && money(cost),
          ...models,
        )}
      </li>
    </ul>
  );
}

function Legend({ label }: { label: Label }) {
  const { translated, wordFor } = useRoom();
  return (
    <li>
      <VerdictMark verdict={label} word={wordFor(label)} /> {translated(`legend.${label}`) ?? LABELS[label].meaning}
    </li>
  );
}

function Note({ note }: { note: ReportNote }) {
  switch (note.type) {
    case "method":
      return (
        <li>
          <Advice text={note.text} />
        </li>
      );
    case "reused": {
      const { run, question, sources, claims } = note.reuse;
      return (
        <li>
          Reused {counted(sources.length, "source")} and {counted(claims.length, "claim")} from{" "}
          <Link href={`/runs/${run}`}>{question}</Link>
        </li>
      );
    }
    case "legend":
      return <Legend label={note.verdict} />;
    case "quoted":
      return <Legend label="quoted" />;
    case "checked_again":
      return <li>Checked again on {moment(note.at)}.</li>;
    // The masthead shows these, where they cannot be missed.
    case "warning":
    case "rejected":
      return null;
  }
}
