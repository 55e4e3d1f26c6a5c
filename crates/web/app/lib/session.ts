import { createContext, use } from "react";
import type { Me } from "../api/types";
import { store, useStored } from "./stored";

interface Session extends Me {
  workspace: Me["workspaces"][number] | undefined;
  switchTo: (workspace: string, path?: string) => void;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("there is no session outside SessionGate");
  return session;
}

/** The id of the workspace that holds what is shown. A link to a run may lead outside the current one. */
export const HolderContext = createContext<string | undefined>(undefined);

export function useHolder() {
  const { workspace, workspaces } = useSession();
  const holder = use(HolderContext);
  return workspaces.find(({ id }) => id === holder) ?? workspace;
}

export const useMayEdit = () => ["editor", "owner"].includes(useHolder()?.role ?? "");

/** What a tab keeps for itself, such as a draft's files, belongs to the workspace that it leaves. */
function remember(workspace: string) {
  store("workspace", workspace);
  sessionStorage.clear();
}

export function switchTo(workspace: string, path = "/") {
  remember(workspace);
  location.assign(path);
}

/** The parameter by which an address names its workspace. `shell/InWorkspace.tsx` follows it. */
export const WORKSPACE_PARAMETER = "in";

export const pathInWorkspace = (path: string, workspace: string) =>
  `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams({ [WORKSPACE_PARAMETER]: workspace })}`;

/** Loads the present address again in the workspace that it belongs to. */
export function followInto(workspace: string, from: string) {
  remember(workspace);
  store("came-from", from, sessionStorage);
  location.reload();
}

/** The workspace that a link has led out of. */
export const useCameFrom = () => useStored("came-from", "", sessionStorage);

/** Switches workspace after a change that took away what this page shows. It never ends, so nothing is read again. */
export const leaveFor = (workspace: string, path?: string) => new Promise<never>(() => switchTo(workspace, path));
