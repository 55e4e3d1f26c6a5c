import { useLocation } from "wouter";
import { useAction } from "../api/action";
import { api, ofRun, ok } from "../api/client";
import { queryClient, runQuery } from "../api/queries";
import type { Run } from "../api/types";

/** Gives a function that shows the run which an action returned: this one changed, or a new one. */
export function useShowRun() {
  const [path, navigate] = useLocation();
  return (run: Run) => {
    queryClient.setQueryData(runQuery(run.id).queryKey, run);
    if (path !== `/runs/${run.id}`) navigate(`/runs/${run.id}`);
  };
}

export function useControl(id: string) {
  const show = useShowRun();
  return useAction((verb: "pause" | "resume" | "cancel" | "retry") =>
    ok(api.POST(`/api/runs/{id}/${verb}`, ofRun(id))).then(show),
  );
}
