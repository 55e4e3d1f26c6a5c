// Three layers: questions and entities, the claims about them, and the sources that speak to those. Notes and
// labels stand beyond them.

import type { Graph, GraphNode, Place } from "../api/types";
import type { Quote } from "../quotes/quote";

export interface Box extends Place {
  width: number;
  height: number;
}

type Kind = GraphNode["kind"];

const SHAPES: Record<Kind, Omit<Box, "y">> = {
  question: { x: 40, width: 220, height: 92 },
  entity: { x: 100, width: 160, height: 34 },
  claim: { x: 350, width: 320, height: 92 },
  source: { x: 880, width: 220, height: 66 },
  note: { x: 1140, width: 240, height: 120 },
  label: { x: 1140, width: 240, height: 40 },
};
const TOP = 48;
const GAP = 16;
/** Room for a group's outline and name. */
const GROUP_GAP = 48;
export const LABEL = { width: 100, height: 26 };

/** All that one node is to another in one way. */
export interface Tie {
  id: string;
  from: string;
  to: string;
  kind: Graph["edges"][number]["kind"];
  quotes: Quote[];
}

export function tiesOf({ edges }: Pick<Graph, "edges">): Tie[] {
  const ties = new Map<string, Tie>();
  for (const { from, to, kind, quote } of edges) {
    const id = `${from} ${kind} ${to}`;
    ties.set(id, { id, from, to, kind, quotes: [...(ties.get(id)?.quotes ?? []), ...(quote ? [quote] : [])] });
  }
  return [...ties.values()];
}

const isWritten = ({ kind }: GraphNode) => kind === "note" || kind === "label";

const overlaps = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height + GAP && b.y < a.y + a.height + GAP;

/** A box for each node. One that has a saved place keeps it, and the others keep clear of it. */
export function layOut({ nodes, canvas }: Pick<Graph, "nodes" | "canvas">, ties: Tie[]): Map<string, Box> {
  const boxes = new Map<string, Box>();
  for (const { id, kind } of nodes) {
    const place = canvas.places[id];
    if (place) boxes.set(id, { ...SHAPES[kind], ...place });
  }
  const settle = ({ id, kind }: GraphNode, y: number) => {
    const box = { ...SHAPES[kind], y: Math.max(TOP, Math.round(y)) };
    for (const other of [...boxes.values()].sort((a, b) => a.y - b.y))
      if (overlaps(box, other)) box.y = other.y + other.height + GAP;
    boxes.set(id, box);
    return box.y + box.height;
  };
  const loose = nodes.filter(({ id }) => !boxes.has(id));

  const groupOf = (id: string) => canvas.groups.findIndex((group) => group.nodes.includes(id));
  const questionOf = (id: string) => {
    const question = ties.find(({ from, kind }) => from === id && kind === "answers")?.to;
    return nodes.findIndex((node) => node.id === question);
  };
  const claims = loose
    .filter(({ kind }) => kind === "claim")
    .map((node) => ({ node, group: groupOf(node.id), question: questionOf(node.id) }))
    .sort((a, b) => b.group - a.group || a.question - b.question);
  let bottom = TOP - GAP;
  claims.forEach(({ node, group }, index) => {
    const labels = ties.filter(({ to }) => to === node.id).length * LABEL.height;
    const spare = Math.max(0, labels - SHAPES.claim.height) / 2;
    const gap = index > 0 && group !== claims[index - 1]?.group ? GAP + GROUP_GAP : GAP;
    bottom = settle(node, bottom + gap + spare) + spare;
  });

  // Each of the others stands level with the middle of its claims.
  const levelOf = ({ id, kind }: GraphNode) => {
    const near = ties.flatMap(({ from, to }) => (from === id ? boxes.get(to) : to === id ? boxes.get(from) : []) ?? []);
    const sum = near.reduce((total, box) => total + box.y + box.height / 2, 0);
    return near.length > 0 ? sum / near.length - SHAPES[kind].height / 2 : TOP;
  };
  loose
    .filter((node) => node.kind !== "claim" && !isWritten(node))
    .map((node) => ({ node, level: levelOf(node) }))
    .sort((a, b) => Number(a.node.kind === "entity") - Number(b.node.kind === "entity") || a.level - b.level)
    .forEach(({ node, level }) => settle(node, level));
  // A note comes last, since it may be about any of those.
  for (const node of loose.filter(isWritten)) settle(node, levelOf(node));
  return boxes;
}

/** The least box that holds all of `boxes`, with a margin. */
export function around(boxes: Box[], margin: number): Box {
  const [x, y] = [Math.min(...boxes.map(({ x }) => x)) - margin, Math.min(...boxes.map(({ y }) => y)) - margin];
  const right = Math.max(...boxes.map(({ x, width }) => x + width)) + margin;
  const bottom = Math.max(...boxes.map(({ y, height }) => y + height)) + margin;
  return { x, y, width: right - x, height: bottom - y };
}
