import { RotateCw } from "lucide-react";
import { Link } from "wouter";
import type { Finding, Run } from "../../api/types";
import { useMethodName } from "../../history/methods";
import { StatusMark } from "../../history/StatusMark";
import { counted, date } from "../../lib/format";
import { useMayEdit } from "../../lib/session";
import { type Label, STOPPED, keysOf } from "../../lib/vocabulary";
import { useControl } from "../../run/control";
import { Button } from "../../ui/Button";
import { ErrorNotice, Notice, Warnings } from "../../ui/Notice";
import { RULINGS, TallyBar, VerdictMark, sharesOf } from "../../ui/Verdict";
import { useRoom } from "../room";
import { CommentCount } from "../teamwork/Comments";
import { Versions } from "../teamwork/Versions";
import { directionOf } from "../wording";
import { Needs } from "./Needs";

const WRITERS: Record<Run["writer"], string> = {
  extractive: "Every sentence is a source’s own, and no model wrote any of it.",
  mixed: "Written by a model and checked against its sources. Sentences in quotation marks are the sources’ own.",
  model: "Written by a model and checked against its sources.",
  audited: "None was changed. Each was checked against those of its sources that could be read.",
};

const EDITED = "The exceptions are the sentences marked as edited, which a person has reworded.";

/** The title, and how far the report can be trusted. */
export function Masthead() {
  const { run, gaps, change, translated } = useRoom();
  const control = useControl(run.id);
  const { title, empty_reason, independent_sources } = run.document;
  const counts = { tally: run.tally, quoted: run.document.quoted.length };
  const share = (label: Label, count: number) =>
    translated("count.labelled", { count, label: translated(`label.${label}`) ?? label }) ??
    `${run.dials.format === "fact-check" ? counted(count, "piece") + " of evidence" : count} ${label}`;
  const dead = run.unread.filter(({ liveness }) => liveness === "dead").length;
  const sourceless = [...gaps.values()].filter(({ isTotal }) => isTotal).length;
  const mayEdit = useMayEdit();
  const isStopped = run.status !== "retry_exhausted" && STOPPED.includes(run.status);
  const isPartial = run.status === "completed" && run.outcome === "partial" && run.writer !== "audited";
  const awaitsDecisions = Boolean(run.review && run.review.flow.undecided + run.review.flow.awaiting_full_text);
  const retry = (isStopped || (isPartial && !awaitsDecisions)) && mayEdit && (
    <Button icon={RotateCw} busy={control.isPending} onClick={() => control.mutate("retry")}>
      Retry
    </Button>
  );
  return (
    <header className="masthead">
      <div className="eyebrow">
        <span>
          {useMethodName(run.method)} · {date(run.created_at)}
        </span>
        <StatusMark run={run} />
        {run.parent && <Link href={`/runs/${run.parent}`}>From an earlier run</Link>}
      </div>
      <h1 dir={directionOf(title)} className={title.length > 120 ? "long" : undefined}>
        {title}
      </h1>
      {title !== run.question && (
        <p className="asked muted lines" dir="auto" tabIndex={0}>
          {run.question}
        </p>
      )}
      <Versions />
      <Rulings findings={run.findings} />
      {run.claims.length > 0 && (
        <div className="standing">
          <p className="muted">
            {translated(`intro.${run.writer}`) ??
              `${counted(run.claims.length, "claim")} from ${counted(independent_sources, "source")}. ${WRITERS[run.writer]}`}
            {run.claims.some(({ edit }) => edit) && ` ${translated("intro.edited") ?? EDITED}`}
            {sourceless > 0 && ` No source could be read for ${counted(sourceless, "claim")}.`}
            {run.uncited.length > 0 && ` The report has ${counted(run.uncited.length, "fact")} without a citation.`}
          </p>
          {run.dials.format !== "fact-check" && <TallyBar {...counts} />}
          <div className="tally">
            {sharesOf(counts).map(([label, count]) => (
              <button
                key={label}
                type="button"
                onClick={() =>
                  change({ panel: "ledger", show: null, verdict: label === "quoted" ? "supported" : label })
                }
              >
                <VerdictMark verdict={label} word={share(label, count)} />
              </button>
            ))}
            {run.rejected.length > 0 && (
              <button type="button" onClick={() => change({ panel: "ledger", show: "rejected" })}>
                {run.rejected.length} rejected
              </button>
            )}
            {run.unread.length > 0 && (
              <button type="button" onClick={() => change({ panel: "ledger", show: "unread" })}>
                {run.unread.length} not read{dead > 0 && ` (${counted(dead, "dead link")})`}
              </button>
            )}
            <CommentCount />
          </div>
        </div>
      )}
      {run.error ? (
        <ErrorNotice error={run.error} action={retry} />
      ) : (
        isStopped && <Notice action={retry}>The run was stopped early. A retry keeps all that it found.</Notice>
      )}
      {isPartial && (
        <Notice action={retry}>
          This report is partial.{" "}
          {awaitsDecisions ? "Some of its records are undecided." : "A retry tries again whatever failed."}
          {run.claims.some(({ edit }) => edit) && " It writes the report afresh, without the edited sentences."}
        </Notice>
      )}
      <Needs />
      {empty_reason && !run.error && !isStopped && (
        <Notice>
          <p className="strong">{translated("empty.title") ?? "No evidence"}</p>
          <p>
            {translated(`empty.${empty_reason}`, { count: run.sources.length }) ??
              whyNothing(empty_reason, run.sources.length)}
          </p>
        </Notice>
      )}
      <Warnings warnings={run.warnings} folds />
    </header>
  );
}

/** In a fact-check the claims are evidence, which may be well supported and refute the statement. So these come first. */
function Rulings({ findings }: { findings: Finding[] }) {
  const { translated } = useRoom();
  const marks = keysOf(RULINGS).flatMap((ruling) => {
    const count = findings.filter((finding) => finding.ruling === ruling).length;
    const word = translated("count.labelled", { count, label: translated(`ruling.${ruling}`) ?? ruling });
    return count > 0 ? <VerdictMark key={ruling} verdict={RULINGS[ruling]} word={word ?? `${count} ${ruling}`} /> : [];
  });
  return marks.length > 0 && <p className="tally rulings">{marks}</p>;
}

function whyNothing(reason: Run["document"]["empty_reason"], read: number): string {
  switch (reason) {
    case "nothing_cited":
      return "No sentence of the report has a citation.";
    case "stopped":
      return "The run was stopped before it found any.";
    case "nothing_found":
      return "The searches found nothing that bears on the question.";
    case "nothing_read":
      return "Nothing that was found could be read. The ledger says why.";
    case "nothing_included":
      return "No record met the review’s criteria.";
    default:
      return `Nothing in the ${counted(read, "source")} read bears on the question.`;
  }
}
