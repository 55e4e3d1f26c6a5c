import { notifyManager, useMutation } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { queryClient } from "../api/cache";
import type { Arrangement, Graph, Place } from "../api/types";
import { announce } from "../lib/toasts";
import { layOut, tiesOf } from "./layout";
import { arrangeCanvas, readCanvas } from "./queries";

const STEP_PX = 24;

type Canvas = Graph["canvas"];

interface Change {
  places?: Arrangement["places"];
  /** Places for nodes that have none. One that someone has placed meanwhile stays where it is. */
  defaults?: Record<string, Place>;
  regroup?: (groups: Canvas["groups"]) => Canvas["groups"];
  focus?: string[];
}

/** Whatever depends on the rest of the canvas is worked out from the canvas as it is now, and sent with its revision. */
async function arrange({ places, defaults = {}, regroup, focus }: Change) {
  if (!regroup && Object.keys(defaults).length === 0) return arrangeCanvas({ places, focus });
  const canvas = await readCanvas();
  const unplaced = Object.entries(defaults).filter(([id]) => !canvas.places[id]);
  const body = {
    places: { ...Object.fromEntries(unplaced), ...places },
    groups: regroup?.(canvas.groups),
    revision: canvas.revision,
  };
  return arrangeCanvas(body);
}

export type Arranging = ReturnType<typeof useArranging>;

/** Where each node is. A move shows at once, and is saved when it is let go. */
export function useArranging(graph: Graph) {
  const [moved, setMoved] = useState<Record<string, Place>>({});
  const ties = useMemo(() => tiesOf(graph), [graph]);
  const laid = useMemo(() => layOut(graph, ties), [graph, ties]);
  const boxes = new Map([...laid].map(([id, box]) => [id, { ...box, ...moved[id] }]));
  const save = useMutation({
    // One after another, so that the last move is the one that stays.
    scope: { id: "canvas" },
    mutationFn: arrange,
    onSuccess: async (canvas) => {
      queryClient.setQueriesData<Graph>({ queryKey: ["graph"] }, (now) => now && { ...now, canvas });
      // The screen must have the saved places before the moved ones are dropped, or a node would jump back.
      await new Promise<void>((resolve) => notifyManager.schedule(resolve));
    },
    onError: announce,
    onSettled: (_canvas, _error, { places = {} }) =>
      setMoved((now) => Object.fromEntries(Object.entries(now).filter(([id, place]) => places[id] !== place))),
  });
  const hold = (id: string, { x, y }: Place) => {
    const place = { x: Math.round(x), y: Math.round(y) };
    setMoved((now) => ({ ...now, [id]: place }));
    return place;
  };
  const put = (id: string, place: Place) => {
    // The others are fixed where they are, or the layout would close up behind the one that moved.
    const loose = [...boxes].filter(([other]) => !graph.canvas.places[other]);
    save.mutate({
      places: { [id]: hold(id, place) },
      defaults: Object.fromEntries(loose.map(([other, { x, y }]) => [other, { x, y }])),
    });
  };
  return {
    ties,
    boxes,
    hold,
    put,
    isSaving: save.isPending,
    nudge: (id: string, [right, down]: readonly [number, number]) => {
      const box = boxes.get(id);
      if (box) put(id, { x: box.x + right * STEP_PX, y: box.y + down * STEP_PX });
    },
    tidy: () => save.mutateAsync({ places: Object.fromEntries(graph.nodes.map(({ id }) => [id, null])) }),
    /** Draws everyone's attention to these nodes, and to no others. */
    focus: (focus: string[]) => save.mutate({ focus }),
    /** Takes the node out of its group, and puts it in the one that is named, if any is. */
    regroup: (id: string, name: string) => {
      const regroup = (now: Canvas["groups"]) => {
        const groups = now.map((group) => ({
          ...group,
          nodes: group.nodes.filter((node) => node !== id),
        }));
        const joined = groups.find((group) => group.name === name);
        if (joined) joined.nodes.push(id);
        else if (name) groups.push({ name, nodes: [id] });
        return groups.filter(({ nodes }) => nodes.length > 0);
      };
      return save.mutateAsync({ regroup });
    },
  };
}

export const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowRight: [1, 0] } as const;
