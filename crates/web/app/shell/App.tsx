import "./shell.css";
import { Compass } from "lucide-react";
import { Suspense, lazy, useEffect, useRef } from "react";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import { Ask } from "../ask/Ask";
import { Page } from "../ui/Page";
import { Empty, Loading } from "../ui/States";
import { Toasts } from "../ui/Toasts";
import { Boundary } from "./Boundary";
import { SessionGate } from "./Session";
import { useTheme } from "./theme";
import { TopBar } from "./TopBar";

const Audit = lazy(() => import("../audit/Audit"));
const Choose = lazy(() => import("../choose/Choose"));
const Collection = lazy(() => import("../library/Collection"));
const History = lazy(() => import("../history/History"));
const Library = lazy(() => import("../library/Library"));
const RunScreen = lazy(() => import("../run/RunScreen"));
const Screening = lazy(() => import("../screening/Screening"));
const Screenings = lazy(() => import("../screening/Screenings"));
const Settings = lazy(() => import("../settings/Settings"));
const TaskScreen = lazy(() => import("../tasks/TaskScreen"));
const Tasks = lazy(() => import("../tasks/Tasks"));

export function App() {
  useTheme();
  return (
    <>
      <SessionGate>
        <a className="skip" href="#main">
          Skip to content
        </a>
        <TopBar />
        <Screen />
      </SessionGate>
      <Toasts />
    </>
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
      <Boundary key={path}>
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
            <Route path="/screening">
              <Screenings />
            </Route>
            <Route path="/screening/:id">{({ id }) => <Screening id={id} />}</Route>
            <Route path="/library">
              <Library />
            </Route>
            <Route path="/library/:name">{({ name }) => <Collection name={name} />}</Route>
            <Route path="/tasks">
              <Tasks />
            </Route>
            <Route path="/tasks/:id">{({ id }) => <TaskScreen id={id} />}</Route>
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
      </Boundary>
    </main>
  );
}
