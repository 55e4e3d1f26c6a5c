import type { Place } from "../api/types";
import { type Box, LABEL, type Tie } from "./layout";

const LEAD_PX = 18;

export interface Route {
  tie: Tie;
  path: string;
  /** The top left of its word, for a tie between a source and a claim. */
  label?: Place;
}

function curve(from: Place, to: Place) {
  const middle = (from.x + to.x) / 2;
  return `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
}

const side = ({ x, y, width, height }: Box, isRight: boolean) => ({ x: isRight ? x + width : x, y: y + height / 2 });

/** Each tie leaves by the side that faces its other end. A claim's words stand in a column beside it. */
export function routesOf(ties: Tie[], boxes: Map<string, Box>): Route[] {
  const level = ({ from }: Tie) => boxes.get(from)?.y ?? 0;
  return ties.flatMap((tie) => {
    const [from, to] = [boxes.get(tie.from), boxes.get(tie.to)];
    if (!from || !to) return [];
    const isRight = from.x + from.width / 2 > to.x + to.width / 2;
    const [start, end] = [side(from, !isRight), side(to, isRight)];
    if (tie.quotes.length === 0) return { tie, path: `M${start.x} ${start.y}${curve(start, end)}` };

    const column = ties
      .filter((other) => other.to === tie.to && other.quotes.length > 0)
      .sort((a, b) => level(a) - level(b));
    const offset = (column.indexOf(tie) - (column.length - 1) / 2) * LABEL.height;
    const x = isRight ? end.x + LEAD_PX : end.x - LEAD_PX - LABEL.width;
    const outer = { x: isRight ? x + LABEL.width : x, y: end.y + offset };
    const landing = end.y + Math.max(-to.height / 3, Math.min(to.height / 3, offset));
    const path = `M${start.x} ${start.y}${curve(start, outer)}H${isRight ? x : x + LABEL.width}L${end.x} ${landing}`;
    return { tie, path, label: { x, y: outer.y - LABEL.height / 2 } };
  });
}
