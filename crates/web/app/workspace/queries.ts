import { queryOptions } from "@tanstack/react-query";
import { api, at, hasCode, ok } from "../api/client";
import { usePages } from "../api/pages";
import type { BodyOf, ItemEdits } from "../api/types";
import { readCollection, readCollections } from "../library/queries";
import { trashed } from "../ui/trash";

const ofNote = (note: string) => ({ params: { path: { note } } });
const ofPart = (part: string) => ({ params: { path: { part } } });

export const readWorkspace = async (id: string) =>
  (await ok(api.GET("/api/me"))).workspaces.find((workspace) => workspace.id === id);

export const createWorkspace = (name: string) => ok(api.POST("/api/workspaces", { body: { name } }));

export const renameWorkspace = (body: BodyOf<"workspaces.rename">) => ok(api.PATCH("/api/workspace", { body }));

export const leaveWorkspace = (place: string) =>
  ok(api.POST("/api/workspaces/{place}/leave", { params: { path: { place } } }));

/** Deletes the current workspace, if `name` is its name. */
export const deleteWorkspace = (name: string) => ok(api.DELETE("/api/workspace", { params: { query: { name } } }));

export const readOverrides = () => ok(api.GET("/api/workspace/overrides"));

export const overridesQuery = queryOptions({ queryKey: ["overrides"], queryFn: readOverrides });

export const updateOverrides = (body: BodyOf<"workspaces.update_overrides">) =>
  ok(api.PATCH("/api/workspace/overrides", { body }));

export const readItems = () => ok(api.GET("/api/items"));

export const itemsQuery = queryOptions({ queryKey: ["items"], queryFn: readItems });

export const editItems = (body: ItemEdits) => ok(api.PATCH("/api/items", { body }));

/** What can be chosen as an item or a pin in the workspace `from`, as pairs of a value and its label. */
export const targetsQuery = (kind: "collection" | "document" | "run", from: string, collection = "") =>
  queryOptions({
    queryKey: [kind === "run" ? "runs" : "library", "targets", kind, from, collection],
    queryFn: async (): Promise<[value: string, label: string][]> => {
      if (kind === "collection") return (await readCollections(from)).collections.map(({ name }) => [name, name]);
      if (kind === "document") {
        const { documents } = await readCollection(collection, { limit: 1000 }, from);
        return documents.map(({ key, title }) => [key, title || key]);
      }
      const { runs } = await ok(
        api.GET("/api/runs", { headers: { "x-workspace": from }, params: { query: { limit: 100 } } }),
      );
      return runs.map((run) => [run.id, run.topic ?? run.question]);
    },
  });

export const useNotes = () =>
  usePages(
    ["notes"],
    (cursor) => ok(api.GET("/api/notes", { params: { query: { cursor } } })),
    (page) => page.notes,
  );

export const readNote = (id: string) => ok(api.GET("/api/notes/{note}", ofNote(id)));

/** Its data is null once the note has been deleted or merged into another. */
export const noteQuery = (id: string) =>
  queryOptions({
    queryKey: ["notes", "one", id],
    queryFn: () =>
      readNote(id).catch((error: unknown) => {
        if (hasCode(error, "NOT_FOUND")) return null;
        throw error;
      }),
  });

export const createNote = (body: BodyOf<"notes.create">) => ok(api.POST("/api/notes", { body }));

export const updateNote = (id: string, body: BodyOf<"notes.update">) =>
  ok(api.PATCH("/api/notes/{note}", { ...ofNote(id), body }));

export const mergeNote = (id: string, into: string) =>
  ok(api.POST("/api/merge/notes", { body: { notes: [into, id] } }));

export const publishNote = (id: string, body: BodyOf<"notes.publish">) =>
  ok(api.POST("/api/notes/{note}/publish", { ...ofNote(id), body }));

export const deleteNote = (id: string, revision: number) =>
  trashed(api.DELETE("/api/notes/{note}", at(revision, ofNote(id))));

export const readPlan = async () => (await ok(api.GET("/api/plan"))).parts;

export const planQuery = queryOptions({ queryKey: ["plan"], queryFn: readPlan });

export const createPart = (part: BodyOf<"plan.create">["part"]) => ok(api.POST("/api/plan", { body: { part } }));

export const updatePart = (id: string, body: BodyOf<"plan.update">) =>
  ok(api.PATCH("/api/plan/{part}", { ...ofPart(id), body }));

export const deletePart = (id: string, revision: number) =>
  trashed(api.DELETE("/api/plan/{part}", at(revision, ofPart(id))));
