import "./shell.css";
import { Compass } from "lucide-react";
import { Suspense, lazy, useEffect, useRef } from "react";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import { followChanges } from "../api/following";
import { Ask } from "../ask/Ask";
import { isChatPath, useDocked } from "../chat/view";
import { useSession } from "../lib/session";
import { collectionIn } from "../library/address";
import { takeOverTicks } from "../reading/ticks";
import { Boundary } from "../ui/Boundary";
import { Page } from "../ui/Page";
import { Empty, Loading } from "../ui/States";
import { Toasts } from "../ui/Toasts";
import { InWorkspace } from "./InWorkspace";
import { SessionGate } from "./SessionGate";
import { useTheme } from "./theme";
import { TopBar } from "./TopBar";

const Audit = lazy(() => import("../audit/Audit"));
const Choose = lazy(() => import("../choose/Choose"));
const ChatScreen = lazy(() => import("../chat/ChatScreen"));
const Comparison = lazy(() => import("../compare/Comparison"));
const Comparisons = lazy(() => import("../compare/Comparisons"));
const Dock = lazy(() => import("../chat/Dock"));
const GraphScreen = lazy(() => import("../graph/GraphScreen"));
const Collection = lazy(() => import("./CollectionScreen"));
const History = lazy(() => import("../history/History"));
const Library = lazy(() => import("../library/Library"));
const Reader = lazy(() => import("../library/Reader"));
const Reviews = lazy(() => import("../reviews/Reviews"));
const ReviewScreen = lazy(() => import("../reviews/ReviewScreen"));
const Settings = lazy(() => import("../settings/Settings"));
const TaskScreen = lazy(() => import("../tasks/TaskScreen"));
const Tasks = lazy(() => import("../tasks/Tasks"));
const Watching = lazy(() => import("../watching/Watching"));
const RunScreen = lazy(() => import("./RunScreen"));
const WorkspaceScreen = lazy(() => import("./WorkspaceScreen"));

export function App() {
  useTheme();
  return (
    <>
      <SessionGate>
        <a className="skip" href="#main">
          Skip to content
        </a>
        <TopBar />
        <ScreenAndDock />
      </SessionGate>
      <Toasts />
    </>
  );
}

/** The screen, and beside it the chat if that is docked. */
function ScreenAndDock() {
  const [path] = useLocation();
  const isDocked = useDocked()[0] && !isChatPath(path);
  useEffect(() => void takeOverTicks(), []);
  const workspace = useSession().workspace?.id;
  useEffect(() => (workspace ? followChanges(workspace) : undefined), [workspace]);
  return (
    <div className={isDocked ? "docked" : undefined}>
      <Screen />
      {isDocked && (
        <aside className="dock" aria-label="Research">
          <Boundary>
            <Suspense fallback={<Loading />}>
              <Dock />
            </Suspense>
          </Boundary>
        </aside>
      )}
    </div>
  );
}

function Screen() {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [path]);
  return (
    <main id="main" ref={main} tabIndex={-1}>
      <InWorkspace key={path}>
        <Suspense
          fallback={
            <div className="page">
              <Loading />
            </div>
          }
        >
          <Switch>
            <Route path="/">
              <Ask />
            </Route>
            <Route path="/choose">
              <Choose />
            </Route>
            <Route path="/runs">
              <History />
            </Route>
            <Route path="/runs/:id">{({ id }) => <RunScreen id={id} />}</Route>
            <Route path="/audit">
              <Audit />
            </Route>
            <Route path="/reviews">
              <Reviews />
            </Route>
            <Route path="/reviews/:id">{({ id }) => <ReviewScreen key={id} id={id} />}</Route>
            <Route path="/library">
              <Library />
            </Route>
            <Route path="/library/:name">{() => <Collection name={collectionIn(location.pathname) ?? ""} />}</Route>
            <Route path="/tasks">
              <Tasks />
            </Route>
            <Route path="/tasks/:id">{({ id }) => <TaskScreen id={id} />}</Route>
            <Route path="/read">
              <Reader />
            </Route>
            <Route path="/chat/:id?">{({ id }) => <ChatScreen chat={id} />}</Route>
            <Route path="/workspace/:tab?">
              <WorkspaceScreen />
            </Route>
            <Route path="/graph">
              <GraphScreen />
            </Route>
            <Route path="/compare">
              <Comparisons />
            </Route>
            <Route path="/compare/:id">{({ id }) => <Comparison id={id} />}</Route>
            {(["inbox", "watches", "schedules"] as const).map((part) => (
              <Route key={part} path={`/${part}`}>
                <Watching part={part} />
              </Route>
            ))}
            <Route path="/settings/:tab?">{({ tab }) => <Settings tab={tab} />}</Route>
            <Route path="/login">
              <Redirect to="/" replace />
            </Route>
            <Route>
              <Page title="Not found">
                <Empty icon={Compass} title="There is no page at this address">
                  <Link href="/">Ask a question</Link>
                </Empty>
              </Page>
            </Route>
          </Switch>
        </Suspense>
      </InWorkspace>
    </main>
  );
}
