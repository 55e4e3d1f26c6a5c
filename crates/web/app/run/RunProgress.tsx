import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { hasCode } from "../api/client";
import { runQuery } from "../history/queries";
import { StatusMark } from "../history/StatusMark";
import { counted, dotted } from "../lib/format";
import { WAITING, hasEnded } from "../lib/vocabulary";
import { ErrorNotice } from "../ui/Notice";

const REFRESH_MS = 1_500;

/** Where a run stands, with the way to its plan, its progress or its report. */
export function RunProgress({ id, title }: { id: string; title?: string }) {
  const { data: run, error } = useQuery(runQuery(id, REFRESH_MS));
  if (hasCode(error, "NOT_FOUND")) return <p className="hint">This run has been deleted.</p>;
  if (!run) return <ErrorNotice error={error} />;
  const { status, usage, claims } = run;
  const way = hasEnded(status) ? "Read the report" : WAITING.includes(status) ? "Review the plan" : "Watch it";
  return (
    <div className="run-progress">
      <p className="clip strong" dir="auto">
        {title ?? run.topic ?? run.question}
      </p>
      <p className="meta">
        <StatusMark run={run} />
        {usage.pages + claims.length > 0 && (
          <span>
            {dotted(
              usage.pages > 0 && counted(usage.pages, "page"),
              claims.length > 0 && counted(claims.length, "claim"),
            )}
          </span>
        )}
        <Link href={`/runs/${id}`}>{way}</Link>
      </p>
    </div>
  );
}
