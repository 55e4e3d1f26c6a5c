import { useQuery } from "@tanstack/react-query";
import { type ReactNode, createContext, use, useState } from "react";
import { enterWorkspace, hasCode } from "../api/client";
import { meQuery } from "../api/queries";
import type { Me } from "../api/types";
import { store, useStored } from "../lib/stored";
import { Loaded } from "../ui/States";
import { Login } from "./Login";

interface Session extends Me {
  workspace: Me["workspaces"][number] | undefined;
  switchTo: (workspace: string, path?: string) => void;
}

const SessionContext = createContext<Session | null>(null);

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

function switchTo(workspace: string, path = "/") {
  store("workspace", workspace);
  sessionStorage.clear();
  location.assign(path);
}

/** Switches workspace after a change that took away what this page shows. It never ends, so nothing is read again. */
export const leaveFor = (workspace: string, path?: string) => new Promise<never>(() => switchTo(workspace, path));

/** Shows the login in place of any screen that needs one, so that its URL is kept. */
export function SessionGate({ children }: { children: ReactNode }) {
  const me = useQuery(meQuery);
  const [remembered] = useStored("workspace", "");
  // A switch in another tab must not move this one.
  const [wanted] = useState(remembered);
  // Asking again clears the error for a moment, which must not take the form away. A login reloads the page.
  const [isRefused, setRefused] = useState(false);
  if (!isRefused && hasCode(me.error, "UNAUTHORIZED")) setRefused(true);
  if (isRefused) return <Login />;
  if (!me.data)
    return (
      <main className="page">
        <Loaded query={me}>{() => null}</Loaded>
      </main>
    );

  const workspace = me.data.workspaces.find(({ id }) => id === wanted) ?? me.data.workspaces[0];
  enterWorkspace(workspace?.id ?? "");
  return <SessionContext value={{ ...me.data, workspace, switchTo }}>{children}</SessionContext>;
}
