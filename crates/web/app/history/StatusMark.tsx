import { CircleAlert, CirclePause, CircleSlash, CloudOff, Hourglass } from "lucide-react";
import { useIsConnected } from "../api/connection";
import type { RunSummary } from "../api/types";
import { humanised } from "../lib/format";
import { STATUSES, WAITING, isUnderWay } from "../lib/vocabulary";

/** Where a run stands. One that simply answered its question has no mark. */
export function StatusMark({
  run: { status, phase, outcome },
}: {
  run: Pick<RunSummary, "status" | "phase" | "outcome">;
}) {
  if (!useIsConnected() && isUnderWay(status)) {
    return (
      <span className="status" data-tone="warn">
        <CloudOff />
        Not known without a connection
      </span>
    );
  }
  if (isUnderWay(status)) {
    return (
      <span className="status" data-tone="accent">
        <span className="spinner" />
        {status === "running" ? humanised(phase) : STATUSES[status]}
      </span>
    );
  }
  if (WAITING.includes(status)) {
    return (
      <span className="status" data-tone="warn">
        {status === "paused" ? <CirclePause /> : <Hourglass />}
        {STATUSES[status]}
      </span>
    );
  }
  if (status !== "completed") {
    return (
      <span className="status" data-tone={status === "cancelled" ? undefined : "bad"}>
        <CircleAlert />
        {STATUSES[status]}
      </span>
    );
  }
  return (
    outcome !== "answered" && (
      <span className="status">
        <CircleSlash />
        {outcome === "partial" ? "Partial report" : "No evidence"}
      </span>
    )
  );
}
