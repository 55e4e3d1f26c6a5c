import "./compare.css";
import { useQuery } from "@tanstack/react-query";
import { ArrowLeft } from "lucide-react";
import { Link, useLocation } from "wouter";
import type { Compared, Run, Sibling } from "../api/types";
import { runQuery } from "../history/queries";
import { StatusMark } from "../history/StatusMark";
import { compact, counted, dotted, duration, moment, money } from "../lib/format";
import { useQueryString } from "../lib/hooks";
import { hasEnded } from "../lib/vocabulary";
import { EditMenu, deletion } from "../ui/Editing";
import { Segments } from "../ui/Form";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/States";
import { TallyMarks } from "../ui/Verdict";
import { RESTORABLE } from "../ui/trash";
import { MethodAndModel } from "./MethodAndModel";
import { Differences, LoneReport, Reports } from "./Lenses";
import { REFRESH_MS, comparisonQuery, deleteComparison } from "./queries";

export default function Comparison({ id }: { id: string }) {
  const [, navigate] = useLocation();
  const query = useQuery(comparisonQuery(id));
  const remove = () => deleteComparison(id).then(() => navigate("/compare"));
  return (
    <Page
      wide
      title={query.data?.question ?? "Comparison"}
      eyebrow={
        <>
          <Link href="/compare">
            <ArrowLeft /> Compare
          </Link>
          {query.data && moment(query.data.created_at)}
        </>
      }
      actions={
        <EditMenu
          label="More for this comparison"
          edits={[deletion("this comparison", `Its runs stay. ${RESTORABLE}`, remove)]}
        />
      }
    >
      <Loaded query={query}>{(compared) => <Sides {...compared} />}</Loaded>
    </Page>
  );
}

function Sides({ a, b, diff, deleted }: Compared) {
  const [parameters, change] = useQueryString();
  const lens = parameters.get("lens") === "differences" ? "differences" : "reports";
  const [hasA, hasB] = [!deleted.includes(a.run), !deleted.includes(b.run)];
  const first = useQuery({ ...runQuery(a.run, REFRESH_MS), enabled: hasA });
  const second = useQuery({ ...runQuery(b.run, REFRESH_MS), enabled: hasB });
  const left = hasA ? first.data : hasB ? second.data : undefined;
  const runs = first.data && second.data && ([first.data, second.data] as const);
  const Lens = lens === "reports" ? Reports : Differences;
  return (
    <>
      <div className="sides">
        {hasA ? (
          <Loaded query={first}>{(run) => <Heading name="A" sibling={a} run={run} />}</Loaded>
        ) : (
          <Deleted name="A" sibling={a} />
        )}
        {hasB ? (
          <Loaded query={second}>{(run) => <Heading name="B" sibling={b} run={run} />}</Loaded>
        ) : (
          <Deleted name="B" sibling={b} />
        )}
      </div>
      {deleted.length > 0 ? (
        left && hasEnded(left.status) && <LoneReport name={hasA ? "A" : "B"} run={left} />
      ) : diff && runs?.every(({ status }) => hasEnded(status)) ? (
        <>
          <div className="row lens">
            <Segments
              label="Lens"
              choices={{ reports: "Both reports", differences: "Differences" }}
              value={lens}
              onChange={(lens) => change({ lens })}
            />
            <p className="hint">
              {dotted(
                `${diff.unchanged} in both`,
                `${diff.changed.length} worded or judged differently`,
                `${diff.dropped.length} only in A`,
                `${diff.added.length} only in B`,
              )}
            </p>
          </div>
          <Lens runs={runs} diff={diff} />
        </>
      ) : (
        <p className="muted">The reports appear here when both runs have ended.</p>
      )}
    </>
  );
}

function Deleted({ name, sibling }: { name: string; sibling: Sibling }) {
  return (
    <div className="card stack">
      <h2>
        <span className="tag">{name}</span> <MethodAndModel {...sibling} />
      </h2>
      <p className="muted">
        This run has been deleted. While it is in the <Link href="/settings/trash">trash</Link>, restoring it brings the
        comparison back.
      </p>
    </div>
  );
}

function Heading({ name, sibling, run }: { name: string; sibling: Sibling; run: Run }) {
  const { pages, prompt_tokens, completion_tokens, money: cost } = run.usage;
  const tokens = prompt_tokens + completion_tokens;
  return (
    <div className="card stack">
      <h2>
        <span className="tag accent">{name}</span> <MethodAndModel {...sibling} />
      </h2>
      <p className="meta">
        <StatusMark run={run} />
        <TallyMarks tally={run.tally} quoted={run.document.quoted.length} />
        <span>
          {dotted(
            duration(run.elapsed_ms / 1000),
            counted(pages, "page"),
            tokens > 0 && `${compact(tokens)} tokens`,
            cost > 0 && money(cost),
          )}
        </span>
        <Link href={`/runs/${run.id}`}>{hasEnded(run.status) ? "Open in the Reading Room" : "Watch it"}</Link>
      </p>
      <ErrorNotice error={run.error} />
    </div>
  );
}
