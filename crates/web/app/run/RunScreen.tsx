import "./run.css";
import { useQuery } from "@tanstack/react-query";
import { runQuery } from "../api/queries";
import { hasEnded } from "../lib/vocabulary";
import { ReadingRoom } from "../reading/ReadingRoom";
import { Loaded } from "../ui/States";
import { LiveRun } from "./LiveRun";

/** One URL for the whole life of a run: its questions, its plan, its progress and then its report. */
export default function RunScreen({ id }: { id: string }) {
  const query = useQuery(runQuery(id));
  return (
    <div className={query.data ? undefined : "page"}>
      <Loaded query={query}>
        {(run) => (hasEnded(run.status) ? <ReadingRoom run={run} /> : <LiveRun run={run} />)}
      </Loaded>
    </div>
  );
}
