// Every address finds its own workspace.
//
// A screen of one thing, such as a task, asks the server where that is. Any other screen of a workspace carries the
// workspace in its address, so that a copy of it opens the same screen for a colleague. A run needs neither: it is shown
// from any workspace, with the role that the person has in its own.

import { useQuery } from "@tanstack/react-query";
import { Lock, X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Link } from "wouter";
import { usePathname } from "wouter/use-browser-location";
import { useQueryString } from "../lib/hooks";
import { WORKSPACE_PARAMETER, followInto, useCameFrom, useSession } from "../lib/session";
import { Boundary } from "../ui/Boundary";
import { Button, IconButton } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Empty, Loading } from "../ui/States";
import { whereaboutsQuery } from "./queries";

const OF_A_THING = /^\/(?:tasks|chat|reviews|compare)\/(\w+)$/;
const OF_A_COLLECTION = /^\/library\/([^/]+)$/;
const OF_A_WORKSPACE = /^\/(?:runs$|(?:library|workspace|tasks|reviews|compare|graph|inbox|watches|schedules)(?:\/|$))/;

/** The path at which the page was loaded. */
const FIRST_PATH = location.pathname;

/** Shows a screen, with any failure of its own, once the page is in the workspace that the address belongs to. */
export function InWorkspace({ children }: { children: ReactNode }) {
  const { workspace, workspaces } = useSession();
  const { isKnown, wanted } = useWantedWorkspace();
  const isHere = isKnown && wanted === workspace?.id;
  const target = workspaces.find(({ id }) => id === wanted)?.id;
  const from = workspace?.id;
  useEffect(() => {
    if (isKnown && target && from && target !== from) followInto(target, from);
  }, [isKnown, target, from]);
  useWorkspaceInAddress(isHere);

  if (isHere)
    return (
      <>
        <Arrival />
        <Boundary>{children}</Boundary>
      </>
    );
  if (isKnown && !target)
    return (
      <Page title="Another workspace">
        <Empty icon={Lock} title="This link is to a workspace that you are not a member of">
          Ask whoever sent it to have you added, or <Link href="/workspace">go to your own</Link>.
        </Empty>
      </Page>
    );
  return (
    <div className="page">
      <Loading />
    </div>
  );
}

/** What is in none of the person's workspaces is left to its screen, which says that it is missing. */
function useWantedWorkspace() {
  const { workspace, workspaces } = useSession();
  const path = usePathname();
  const named = useQueryString()[0].get(WORKSPACE_PARAMETER);
  const id = OF_A_THING.exec(path)?.[1];
  // Within the studio, a link that names no workspace means this one, even for a collection that it does not have yet.
  const collection = !named && path === FIRST_PATH ? decoded(OF_A_COLLECTION.exec(path)?.[1]) : undefined;
  const asks = workspaces.length > 1 && (id ?? collection) !== undefined;
  const query = useQuery({ ...whereaboutsQuery({ id, collection }), enabled: asks });
  const holders = (asks && query.data?.workspaces) || [];
  const holder = holders.find((holder) => holder === workspace?.id) ?? holders[0];
  return { isKnown: !asks || query.isFetched, wanted: holder ?? (named || workspace?.id) };
}

function decoded(name: string | undefined) {
  try {
    return name && decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** Someone who is alone with one workspace has no use for its name in every address. */
function useWorkspaceInAddress(isHere: boolean) {
  const { workspace, workspaces, is_local } = useSession();
  const path = usePathname();
  const [parameters, change] = useQueryString();
  const isWanted = (!is_local || workspaces.length > 1) && OF_A_WORKSPACE.test(path) && !OF_A_THING.test(path);
  const missing = isHere && isWanted && !parameters.has(WORKSPACE_PARAMETER) ? workspace?.id : undefined;
  useEffect(() => {
    // The screen may have gone on to another address meanwhile.
    if (missing && location.pathname === path) change({ [WORKSPACE_PARAMETER]: missing });
  }, [missing, path, parameters, change]);
}

/** Says that a link has changed the workspace, until that is dismissed. */
function Arrival() {
  const { workspace, workspaces, switchTo } = useSession();
  const [cameFrom, setCameFrom] = useCameFrom();
  const left = workspaces.find(({ id }) => id === cameFrom);
  if (!left || left === workspace) return null;
  const actions = (
    <>
      <Button kind="quiet" onClick={() => switchTo(left.id)}>
        <span className="clip">Back to {left.name}</span>
      </Button>
      <IconButton icon={X} label="Stay here" onClick={() => setCameFrom(undefined)} />
    </>
  );
  return (
    <div className="arrival" role="status">
      <Notice action={actions}>
        You are now in the workspace <span className="strong">{workspace?.name}</span>, where this link leads.
      </Notice>
    </div>
  );
}
