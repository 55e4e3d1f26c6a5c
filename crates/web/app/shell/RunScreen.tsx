import "../run/run.css";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { followChanges } from "../api/following";
import { runQuery } from "../history/queries";
import { HolderContext, useSession } from "../lib/session";
import { hasEnded } from "../lib/vocabulary";
import { ReadingRoom } from "../reading/ReadingRoom";
import { LiveRun } from "../run/LiveRun";
import { SteerDialog } from "../run/SteerDialog";
import { Loaded } from "../ui/States";

/** One URL for the whole life of a run: its questions, its plan, its progress and then its report. */
export default function RunScreen({ id }: { id: string }) {
  const query = useQuery(runQuery(id));
  // The page follows its own workspace, and a link may have led to a run in another.
  const [holder, here] = [query.data?.workspace, useSession().workspace?.id];
  useEffect(() => (holder && holder !== here ? followChanges(holder) : undefined), [holder, here]);
  // The dialog is held here, since the run may end while it is being filled in.
  const [isSteering, setSteering] = useState(false);
  return (
    <div className={query.data ? undefined : "page"}>
      <HolderContext value={query.data?.workspace}>
        <Loaded query={query}>
          {(run) =>
            hasEnded(run.status) ? <ReadingRoom run={run} /> : <LiveRun run={run} onSteer={() => setSteering(true)} />
          }
        </Loaded>
      </HolderContext>
      {isSteering && query.data && <SteerDialog run={query.data} onClose={() => setSteering(false)} />}
    </div>
  );
}
