import "./graph.css";
import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, Crosshair, Shapes, LayoutGrid, Waypoints, ZoomIn, ZoomOut } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { Graph } from "../api/types";
import { Learning } from "../knowledge/Learning";
import { counted, moment } from "../lib/format";
import { useDebounced, useKeys, useQueryString, useTitle } from "../lib/hooks";
import { useMayEdit } from "../lib/session";
import { Button, IconButton } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/Editing";
import { Chip } from "../ui/Files";
import { Empty, Loaded } from "../ui/States";
import { useArranging } from "./arranging";
import { Canvas } from "./Canvas";
import { Details } from "./Details";
import { AddMenu } from "./Notes";
import { graphQuery } from "./queries";

const ZOOMS = [0.32, 0.5, 0.75, 1, 1.25];
/** How many claims are drawn at first, and at most. */
const [PAGE, MOST] = [100, 1_000];
const LONGEST_CHOICE = 80;

export default function GraphScreen() {
  useTitle("Graph");
  const [parameters, change] = useQueryString();
  const [entity, run] = [parameters.get("entity") ?? undefined, parameters.get("run") ?? undefined];
  const typed = parameters.get("text") ?? "";
  const text = useDebounced(typed.trim()) || undefined;
  const [limit, setLimit] = useState(PAGE);
  const query = useQuery(graphQuery({ entity, run, text, limit }));
  // It names the filters of the graph that is drawn, which stays while the next is read.
  const [view, setView] = useState("");
  const wanted = JSON.stringify([entity, run, text]);
  if (!query.isPlaceholderData && view !== wanted) setView(wanted);
  const nodeOf = (id: string | null) => query.data?.nodes.find((node) => node.id === id);
  const name = nodeOf(`entity:${entity ?? ""}`)?.label;
  const runs = (query.data?.runs ?? []).map(({ id, question, created_at }) => ({
    id,
    name: `${moment(created_at)} · ${question.slice(0, LONGEST_CHOICE)}`,
  }));
  if (run && !runs.some(({ id }) => id === run)) runs.push({ id: run, name: `Run ${run}` });
  const isFiltered = (entity ?? run ?? text) !== undefined;
  // A note that is tied to nothing would be hidden by the filters.
  const showNew = (at: string, isTied: boolean) =>
    change(isTied ? { at } : { at, entity: null, run: null, text: null });
  return (
    <div className="graph">
      <header className="graph-head">
        <div className="row">
          <h1>Graph</h1>
          {entity && <Chip icon={Shapes} name={name ?? "One entity"} onRemove={() => change({ entity: null })} />}
          <span className="eyebrow">
            <Link href="/workspace/knowledge">
              <ArrowLeft /> Knowledge
            </Link>
          </span>
        </div>
        <Learning />
        <div className="graph-filters">
          <input
            type="search"
            aria-label="Search the graph"
            placeholder="Search"
            maxLength={500}
            value={typed}
            onChange={({ target }) => change({ text: target.value })}
          />
          <select aria-label="Run" value={run ?? ""} onChange={({ target }) => change({ run: target.value })}>
            <option value="">All runs and chats</option>
            {runs.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
          <AddMenu selected={nodeOf(parameters.get("at"))} onAdded={showNew} />
        </div>
      </header>
      <Loaded query={query}>
        {(graph) =>
          graph.nodes.length > 0 ? (
            <CanvasAndDetails
              graph={graph}
              view={view}
              onMore={limit < MOST ? () => setLimit(Math.min(MOST, limit * 2)) : undefined}
            />
          ) : isFiltered ? (
            <Empty icon={Waypoints} title="Nothing matches">
              <Link href="/graph">Show the whole graph</Link>
            </Empty>
          ) : (
            <Empty icon={Waypoints} title="Nothing to draw yet">
              The claims of your runs and chats appear here, between their questions and their sources.
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}

function CanvasAndDetails({ graph, view, onMore }: { graph: Graph; view: string; onMore?: () => void }) {
  const mayEdit = useMayEdit();
  const [parameters, change] = useQueryString();
  const arranging = useArranging(graph);
  const [step, setStep] = useState(ZOOMS.indexOf(innerWidth < 820 ? 0.75 : 1));
  const selected = parameters.get("at") ?? "";
  const clear = () => change({ at: null });
  useKeys({ Escape: clear });
  return (
    <div className="board">
      <Canvas
        graph={graph}
        arranging={arranging}
        zoom={ZOOMS[step] ?? 1}
        view={view}
        selected={selected}
        onSelect={(at) => change({ at })}
      />
      <div className="canvas-tools">
        <IconButton icon={ZoomOut} label="Zoom out" data-repeats onClick={() => setStep(Math.max(0, step - 1))} />
        <IconButton
          icon={ZoomIn}
          label="Zoom in"
          data-repeats
          onClick={() => setStep(Math.min(ZOOMS.length - 1, step + 1))}
        />
        <DialogButton
          kind="quiet"
          icon={LayoutGrid}
          dialog={(close) => (
            <FormDialog title="Tidy the graph?" submit="Tidy" onClose={close} onSubmit={arranging.tidy}>
              <p>Every node that is shown goes back to its layer. Groups are kept, and the audit log can undo it.</p>
            </FormDialog>
          )}
        >
          Tidy
        </DialogButton>
        {mayEdit && Boolean(graph.canvas.focus?.length) && (
          <Button kind="quiet" icon={Crosshair} onClick={() => arranging.focus([])}>
            End the focus
          </Button>
        )}
        <span className="hint" role="status">
          {arranging.isSaving ? "Saving" : graph.left_out > 0 && `Without ${counted(graph.left_out, "older claim")}`}
        </span>
        {graph.left_out > 0 && onMore && (
          <Button kind="quiet" onClick={onMore}>
            Show more
          </Button>
        )}
      </div>
      <Details graph={graph} arranging={arranging} selected={selected} onClose={clear} />
    </div>
  );
}
