import { notifyManager, useMutation } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api, ok } from "../api/client";
import { queryClient } from "../api/queries";
import type { Arrangement, Graph, Place } from "../api/types";
import { announce } from "../ui/Toasts";
import { layOut, tiesOf } from "./layout";

const STEP_PX = 24;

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
    mutationFn: (body: Arrangement) => ok(api.PATCH("/api/canvas", { body })),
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
      places: { ...Object.fromEntries(loose.map(([other, { x, y }]) => [other, { x, y }])), [id]: hold(id, place) },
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
    tidy: () => save.mutate({ places: Object.fromEntries(graph.nodes.map(({ id }) => [id, null])) }),
    /** Takes the node out of its group, and puts it in the one that is named, if any is. */
    regroup: (id: string, name: string) => {
      const groups = graph.canvas.groups.map((group) => ({
        ...group,
        nodes: group.nodes.filter((node) => node !== id),
      }));
      const joined = groups.find((group) => group.name === name);
      if (joined) joined.nodes.push(id);
      else if (name) groups.push({ name, nodes: [id] });
      return save.mutateAsync({ groups: groups.filter(({ nodes }) => nodes.length > 0) });
    },
  };
}

export const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowRight: [1, 0] } as const;
