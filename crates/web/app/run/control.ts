import { useLocation } from "wouter";
import { queryClient } from "../api/cache";
import type { Run } from "../api/types";
import { runQuery } from "../history/queries";
import { useAction } from "../lib/action";
import { controlRun } from "./queries";

/** Gives a function that shows the run which an action returned: this one changed, or a new one at `search`. */
export function useShowRun() {
  const [path, navigate] = useLocation();
  return (run: Run, search = "") => {
    queryClient.setQueryData(runQuery(run.id).queryKey, run);
    if (path !== `/runs/${run.id}`) navigate(`/runs/${run.id}${search}`);
  };
}

export function useControl(id: string) {
  const show = useShowRun();
  return useAction((verb: Parameters<typeof controlRun>[1]) => controlRun(id, verb).then(show));
}
