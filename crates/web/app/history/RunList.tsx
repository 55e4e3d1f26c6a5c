import "./history.css";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { sourceUrl } from "../api/client";
import type { RunSummary } from "../api/types";
import { ago } from "../lib/format";
import { TallyMarks } from "../ui/Verdict";
import { methodIcon, useMethodName } from "./methods";
import { StatusMark } from "./StatusMark";

export function RunList({ runs, menu }: { runs: RunSummary[]; menu?: (run: RunSummary) => ReactNode }) {
  return (
    <ul className="list">
      {runs.map((run) => (
        <RunRow key={run.id} run={run}>
          {menu?.(run)}
        </RunRow>
      ))}
    </ul>
  );
}

function RunRow({ run, children }: { run: RunSummary; children: ReactNode }) {
  return (
    <li className="run-row">
      <Thumbnail run={run} />
      <div className="grow">
        <Link href={`/runs/${run.id}`} className="row-title" dir="auto">
          {run.topic ?? run.question}
        </Link>
        {run.excerpt && run.method !== "audit" && (
          <p className="clip muted" dir="auto">
            {run.excerpt}
          </p>
        )}
        <div className="meta">
          <span>
            {useMethodName(run.method)} · {ago(run.created_at)}
          </span>
          <StatusMark run={run} />
          {/* A fact-check’s tally is of its evidence, and would be taken for its ruling. */}
          {run.method !== "fact-check" && <TallyMarks tally={run.tally} quoted={run.quoted} />}
          {run.archived && <span className="tag">Archived</span>}
          {run.tags.map((tag) => (
            <span key={tag} className="tag">
              {tag}
            </span>
          ))}
        </div>
      </div>
      {children}
    </li>
  );
}

/** The first picture among the run's sources that loads, or else its methodology's sign. */
function Thumbnail({ run }: { run: RunSummary }) {
  const [failures, setFailures] = useState(0);
  const source = run.pictured.filter((id) => !run.hidden_images.includes(id))[failures];
  const Icon = methodIcon(run.method);
  return (
    <div className="thumbnail">
      {source ? (
        <img
          src={sourceUrl(run.id, source, "picture")}
          alt=""
          loading="lazy"
          onError={() => setFailures(failures + 1)}
        />
      ) : (
        <Icon />
      )}
    </div>
  );
}
