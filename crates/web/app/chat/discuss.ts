import { useAction } from "../api/action";
import { api, ok } from "../api/client";
import type { Run } from "../api/types";
import { useSession } from "../shell/Session";
import { NEW_CHAT, chatPath, useDocked, useView } from "./view";

/** Opens a new chat that is pinned to a run, in the workspace that holds the run. */
export function useDiscuss(run: Run) {
  const { workspace, switchTo } = useSession();
  const [, setView] = useView();
  const [, setDocked] = useDocked();
  return useAction(async () => {
    const headers = { "x-workspace": run.workspace };
    const { id } = await ok(api.POST("/api/chats", { headers, body: { pins: [{ kind: "run", run: run.id }] } }));
    if (run.workspace === workspace?.id) {
      setView({ ...NEW_CHAT, chat: id });
      setDocked(true);
    } else switchTo(run.workspace, chatPath(id));
  });
}
