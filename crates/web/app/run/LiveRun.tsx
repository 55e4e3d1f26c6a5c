import { CircleStop, Pause, Play, Signpost } from "lucide-react";
import { useMemo, useState } from "react";
import type { Phase, Run } from "../api/types";
import { useMethodName } from "../history/methods";
import { StatusMark } from "../history/StatusMark";
import { moment } from "../lib/format";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { ForEditors } from "../ui/Editing";
import { Notice, Warnings } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Clarifications } from "./Clarifications";
import { useControl, useShowRun } from "./control";
import { useEvents } from "./events";
import { PlanEditor } from "./PlanEditor";
import { Progress } from "./Progress";
import { controlRun } from "./queries";
import { traceOf } from "./trace";

const STAGES = ["Plan", "Search", "Read", "Reflect", "Write", "Check"];
const STAGE_OF: Record<Phase, number> = {
  planning: 0,
  awaiting_approval: 0,
  searching: 1,
  extracting: 2,
  reflecting: 3,
  synthesizing: 4,
  verifying: 5,
  done: 6,
};

interface Props {
  run: Run;
  onSteer: () => void;
}

export function LiveRun({ run, onSteer }: Props) {
  const { events, connection } = useEvents(run.id);
  const trace = useMemo(() => traceOf(events), [events]);
  const plan = run.status === "awaiting_approval" ? (run.next_round ?? run.plan) : null;
  const isAsking = run.status === "awaiting_input";
  const stage = STAGE_OF[run.phase];
  return (
    <Page
      wide={!plan && !isAsking}
      title={run.question}
      eyebrow={
        <>
          {useMethodName(run.method)}
          <span role="status">
            <StatusMark run={run} />
          </span>
        </>
      }
    >
      <div className="row run-bar">
        <ol className="stages grow" aria-label="Stages">
          {STAGES.map((name, index) => (
            <li key={name} data-done={index < stage} aria-current={index === stage ? "step" : undefined}>
              {name}
            </li>
          ))}
        </ol>
        <ForEditors>
          <Controls run={run} onSteer={onSteer} />
        </ForEditors>
      </div>
      {connection === "lost" && (
        <Notice tone="warn">
          The server cannot be reached, so this is the run as it was last seen. The page catches up when the server
          answers.
        </Notice>
      )}
      {connection === "polling" && (
        <p className="hint">The live stream was interrupted, so this page now polls for news.</p>
      )}
      {run.retry_at && <Notice>The next attempt starts at {moment(run.retry_at)}.</Notice>}
      <Warnings warnings={trace.warnings} folds />
      {isAsking && (
        <ForEditors to="answer the questions that this run waits on">
          <Clarifications run={run} />
        </ForEditors>
      )}
      {plan && <PlanEditor key={JSON.stringify(plan)} run={run} proposed={plan} />}
      {!isAsking && (!plan || run.next_round) && <Progress run={run} trace={trace} />}
    </Page>
  );
}

function Controls({ run, onSteer }: Props) {
  const control = useControl(run.id);
  const show = useShowRun();
  const [isConfirming, setConfirming] = useState(false);
  if (run.status === "cancelling") return null;
  const isPaused = run.status === "paused";
  return (
    <div className="row">
      {!run.status.startsWith("awaiting") && (
        <Button
          kind={isPaused ? "primary" : "plain"}
          icon={isPaused ? Play : Pause}
          busy={control.isPending}
          onClick={() => control.mutate(isPaused ? "resume" : "pause")}
        >
          {isPaused ? "Resume" : "Pause"}
        </Button>
      )}
      {run.method !== "audit" && (
        <Button icon={Signpost} onClick={onSteer}>
          Steer
        </Button>
      )}
      <Button icon={CircleStop} onClick={() => setConfirming(true)}>
        Cancel
      </Button>
      {isConfirming && (
        <FormDialog
          title="End this run?"
          submit="End the run"
          kind="danger"
          onClose={() => setConfirming(false)}
          onSubmit={() => controlRun(run.id, "cancel").then(show)}
        >
          <p>It ends with a report of what it has found so far. You can retry it later, and nothing is done twice.</p>
        </FormDialog>
      )}
    </div>
  );
}
