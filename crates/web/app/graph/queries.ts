import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, at, ok } from "../api/client";
import type { Arrangement, BodyOf } from "../api/types";
import { trashed } from "../ui/trash";

const ofNote = (note: string) => ({ params: { path: { note } } });

export const graphQuery = (query: { entity?: string; run?: string; text?: string; limit: number }) =>
  queryOptions({
    queryKey: ["graph", query],
    queryFn: () => ok(api.GET("/api/graph", { params: { query } })),
    placeholderData: keepPreviousData,
  });

/** The canvas and all its notes, with as little of the rest as can be asked for. */
const readBare = () => ok(api.GET("/api/graph", { params: { query: { limit: 1 } } }));

export const readCanvas = async () => (await readBare()).canvas;

export const arrangeCanvas = (body: Arrangement) => ok(api.PATCH("/api/canvas", { body }));

export const readCanvasNote = async (id: string) => (await readBare()).notes.find((note) => note.id === id);

export const createCanvasNote = (body: BodyOf<"canvas.add_note">) => ok(api.POST("/api/canvas/notes", { body }));

export const updateCanvasNote = (id: string, body: BodyOf<"canvas.update_note">) =>
  ok(api.PATCH("/api/canvas/notes/{note}", { ...ofNote(id), body }));

export const deleteCanvasNote = (id: string, revision: number) =>
  trashed(api.DELETE("/api/canvas/notes/{note}", at(revision, ofNote(id))));
