import { queryOptions } from "@tanstack/react-query";
import { api, at, ok } from "../api/client";
import { usePages } from "../api/pages";
import type { BodyOf, Evidence, Task } from "../api/types";
import { trashed } from "../ui/trash";

const ofTask = (task: string) => ({ params: { path: { task } } });

export const useTasks = (filter: Partial<Pick<Task, "status" | "priority">> = {}) =>
  usePages(
    ["tasks", "list", filter],
    (cursor) => ok(api.GET("/api/tasks", { params: { query: { ...filter, cursor } } })),
    (page) => page.tasks,
  );

export const openTasksQuery = (workspace?: string) =>
  queryOptions({
    queryKey: ["tasks", "open", workspace],
    queryFn: () =>
      ok(api.GET("/api/tasks", { headers: { "x-workspace": workspace }, params: { query: { status: "open" } } })),
  });

export const readTask = (id: string) => ok(api.GET("/api/tasks/{task}", ofTask(id)));

export const taskQuery = (id: string) => queryOptions({ queryKey: ["tasks", "one", id], queryFn: () => readTask(id) });

export const createTask = (body: BodyOf<"tasks.create">, workspace?: string) =>
  ok(api.POST("/api/tasks", { headers: { "x-workspace": workspace }, body }));

export const attachEvidence = (id: string, evidence: Evidence, workspace?: string) =>
  ok(
    api.POST("/api/tasks/{task}/evidence", {
      ...ofTask(id),
      headers: { "x-workspace": workspace },
      body: { evidence },
    }),
  );

export const updateTask = (id: string, body: BodyOf<"tasks.update">) =>
  ok(api.PATCH("/api/tasks/{task}", { ...ofTask(id), body }));

export const deleteTask = (id: string, revision: number) =>
  trashed(api.DELETE("/api/tasks/{task}", at(revision, ofTask(id))));
