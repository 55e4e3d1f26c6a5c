import { type KeyboardEvent, type PointerEvent, useLayoutEffect, useRef } from "react";
import type { Graph, Place } from "../api/types";
import { capitalised } from "../lib/format";
import { useMayEdit } from "../lib/session";
import { keysOf } from "../lib/vocabulary";
import { Stance } from "../knowledge/Stance";
import { VerdictMark } from "../ui/Verdict";
import { type Arranging, DIRECTIONS } from "./arranging";
import { type Box, LABEL, around } from "./layout";
import { nodeOf } from "./Notes";
import { routesOf } from "./routes";

const MARGIN_PX = 40;
/** A press that strays less than this is a click. */
const SLACK_PX = 4;
const [SELECTED, FOCUSED] = ["[aria-pressed=true]", ".node[data-focused]"];
const WRITTEN = /^(note|label):/;

interface Props {
  graph: Graph;
  arranging: Arranging;
  zoom: number;
  /** It changes when the graph is that of another search or filter. */
  view: string;
  /** The id of a node or of a tie. */
  selected: string;
  onSelect: (id: string) => void;
}

/** The lines are SVG. The nodes are buttons over them, so that their text wraps and they take the focus. */
export function Canvas({ graph, arranging, zoom, view, selected, onSelect }: Props) {
  const { boxes, ties } = arranging;
  const mayEdit = useMayEdit();
  const drag = useRef<{ pointer: Place; box: Box; least: Place; to?: Place }>(undefined);
  const scroller = useRef<HTMLDivElement>(null);
  const focus = graph.canvas.focus ?? [];
  const [focused, isSelectedDrawn] = [focus.filter((id) => boxes.has(id)).join(), boxes.has(selected)];
  useLayoutEffect(() => {
    if (focused) scroller.current?.querySelector(FOCUSED)?.scrollIntoView({ block: "center", inline: "center" });
  }, [focused]);
  useLayoutEffect(() => {
    // The graph may be wider than the screen, and then opens on what matters most.
    const [first] = [SELECTED, FOCUSED, ".node[data-kind=claim]", ".node"].flatMap(
      (part) => scroller.current?.querySelector(part) ?? [],
    );
    first?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [zoom, view]);
  useLayoutEffect(() => {
    // A new note is selected before it has been read, and may be drawn out of view.
    if (isSelectedDrawn && WRITTEN.test(selected))
      scroller.current?.querySelector(SELECTED)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [selected, isSelectedDrawn]);
  const whole = around([{ x: MARGIN_PX, y: MARGIN_PX, width: 0, height: 0 }, ...boxes.values()], MARGIN_PX);
  const styleOf = ({ x, y, width, height }: Box) => ({ left: x - whole.x, top: y - whole.y, width, height });
  const labels = new Map(graph.nodes.map(({ id, label }) => [id, label]));
  const byModels = new Set(graph.notes.filter(({ model }) => model).map(nodeOf));
  const routes = routesOf(ties, boxes);
  const lit = ties.filter(({ id, from, to }) => [id, from, to].includes(selected));

  const handlers = (id: string, box: Box) => ({
    onPointerDown: ({ currentTarget, pointerId, pointerType, button, clientX, clientY }: PointerEvent) => {
      // A finger scrolls the canvas, unless it is on the node that is selected.
      if (button !== 0 || (pointerType === "touch" && id !== selected)) return;
      currentTarget.setPointerCapture(pointerId);
      drag.current = {
        pointer: { x: clientX, y: clientY },
        box,
        least: { x: whole.x + MARGIN_PX, y: whole.y + MARGIN_PX },
      };
    },
    onPointerMove: ({ clientX, clientY }: PointerEvent) => {
      if (!drag.current) return;
      const { pointer, box, least, to } = drag.current;
      const [right, down] = [clientX - pointer.x, clientY - pointer.y];
      if (!to && Math.hypot(right, down) < SLACK_PX) return;
      drag.current.to = arranging.hold(id, {
        x: Math.max(least.x, box.x + right / zoom),
        y: Math.max(least.y, box.y + down / zoom),
      });
    },
    onLostPointerCapture: () => {
      if (drag.current?.to) arranging.put(id, drag.current.to);
      drag.current = undefined;
    },
    onKeyDown: (event: KeyboardEvent) => {
      const key = keysOf(DIRECTIONS).find((name) => name === event.key);
      if (!key) return;
      event.preventDefault();
      arranging.nudge(id, DIRECTIONS[key]);
    },
  });
  return (
    <div ref={scroller} className="canvas" role="group" aria-label="Graph">
      <div className="canvas-extent" style={{ width: whole.width * zoom, height: whole.height * zoom }}>
        <div className="canvas-sheet" data-lit={lit.length > 0} style={{ scale: zoom }}>
          {graph.canvas.groups.map(({ name, nodes }, index) => {
            const members = nodes.flatMap((id) => boxes.get(id) ?? []);
            return (
              members.length > 0 && (
                <div key={index} className="node-group" style={styleOf(around(members, 10))}>
                  <span className="label">{name}</span>
                </div>
              )
            );
          })}
          <svg
            aria-hidden
            width={whole.width}
            height={whole.height}
            viewBox={`${whole.x} ${whole.y} ${whole.width} ${whole.height}`}
          >
            {routes.map(({ tie, path }) => (
              <path key={tie.id} d={path} data-kind={tie.kind} data-lit={lit.includes(tie)} />
            ))}
          </svg>
          {graph.nodes.map((node) => {
            const { id } = node;
            const box = boxes.get(id);
            if (!box) return null;
            const isPlain = node.verdict !== null || (["entity", "label"].includes(node.kind) && !byModels.has(id));
            return (
              <button
                key={id}
                type="button"
                className="node"
                data-kind={node.kind}
                data-focused={focus.includes(id) || undefined}
                aria-pressed={id === selected}
                style={styleOf(box)}
                onClick={() => onSelect(id)}
                {...(mayEdit && handlers(id, box))}
              >
                <span className={isPlain ? "unseen" : "label"}>
                  {capitalised(node.kind)}
                  {byModels.has(id) && " by a model"}
                </span>{" "}
                {node.verdict && <VerdictMark verdict={node.verdict} />}{" "}
                <span className="node-text" dir="auto">
                  {node.label || node.url}
                </span>
              </button>
            );
          })}
          {routes.map(
            ({ tie: { id, from, to, kind }, label }) =>
              label &&
              (kind === "supports" || kind === "contradicts") && (
                <button
                  key={id}
                  type="button"
                  className="tie"
                  data-kind={kind}
                  aria-label={`${labels.get(from) ?? ""} ${kind}: ${labels.get(to) ?? ""}`}
                  aria-pressed={id === selected}
                  style={styleOf({ ...label, ...LABEL })}
                  onClick={() => onSelect(id)}
                >
                  <Stance stance={kind} />
                </button>
              ),
          )}
        </div>
      </div>
    </div>
  );
}
