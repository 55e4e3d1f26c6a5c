import { Link } from "wouter";
import { compact, counted, dotted, duration, moment, money } from "../../lib/format";
import { VERDICTS } from "../../lib/vocabulary";
import { Coded } from "../../ui/Notice";
import { VerdictMark, verdictsIn } from "../../ui/Verdict";
import { useRoom } from "../room";

/** How the report was made, and what its marks mean. */
export function Notes() {
  const { run } = useRoom();
  const { searches, pages, prompt_tokens, completion_tokens, money: cost } = run.usage;
  const tokens = prompt_tokens + completion_tokens;
  const models = [...new Set(Object.values(run.provenance.models))];
  return (
    <ul className="stack muted">
      {run.notes.map((note) => (
        <li key={note}>
          <Coded text={note} />
        </li>
      ))}
      {run.reused.map((earlier) => (
        <li key={earlier.run}>
          Reused {counted(earlier.sources.length, "source")} and {counted(earlier.claims.length, "claim")} from{" "}
          <Link href={`/runs/${earlier.run}`}>{earlier.question}</Link>
        </li>
      ))}
      {verdictsIn(run.tally).map((verdict) => (
        <li key={verdict}>
          <VerdictMark verdict={verdict} /> {VERDICTS[verdict].meaning}
        </li>
      ))}
      {run.verified_at && <li>Checked again on {moment(run.verified_at)}.</li>}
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
