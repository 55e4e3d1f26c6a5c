import { api, ok } from "../api/client";
import type { Task } from "../api/types";
import { FormDialog } from "../ui/Dialog";
import { ofTask } from "./status";
import { TaskFields, taskOf } from "./TaskFields";

export function EditTaskDialog({ task, onClose }: { task: Task; onClose: () => void }) {
  return (
    <FormDialog
      title="Edit the task"
      submit="Save"
      onClose={onClose}
      onSubmit={(value) => ok(api.PATCH("/api/tasks/{task}", { ...ofTask(task.id), body: taskOf(value) }))}
    >
      <TaskFields {...task} />
    </FormDialog>
  );
}
