import { useAction } from "../api/action";
import { api, ok } from "../api/client";
import type { Task } from "../api/types";
import { announce } from "../ui/Toasts";

export const ofTask = (task: string) => ({ params: { path: { task } } });

/** Closes an open task, and opens a closed one. */
export function useToggleTask() {
  return useAction(async ({ id, title, status }: Task) => {
    await ok(
      api.PATCH("/api/tasks/{task}", { ...ofTask(id), body: { status: status === "open" ? "closed" : "open" } }),
    );
    announce(`“${title}” is ${status === "open" ? "closed" : "open again"}.`);
  });
}
