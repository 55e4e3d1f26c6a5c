import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Evidence } from "../api/types";
import { useHolder } from "../lib/session";
import { announce } from "../lib/toasts";
import { FormDialog } from "../ui/Dialog";
import { Select, type Values } from "../ui/Form";
import { ErrorNotice } from "../ui/Notice";
import { attachEvidence, createTask, openTasksQuery } from "./queries";
import { TaskFields, taskOf } from "./TaskFields";

const LONGEST_TITLE = 120;

/** Makes a task. If it comes with evidence, that may go to an open task instead. */
export function TaskDialog({
  title = "",
  evidence,
  onMade,
  onClose,
}: {
  title?: string;
  evidence?: Evidence;
  onMade?: (id: string) => void;
  onClose: () => void;
}) {
  const [task, setTask] = useState("");
  const workspace = useHolder()?.id;
  const open = useQuery({ ...openTasksQuery(workspace), enabled: evidence !== undefined });
  const tasks = open.data?.tasks ?? [];
  const save = async (value: Values) => {
    const saved = await (task && evidence
      ? attachEvidence(task, evidence, workspace)
      : createTask({ ...taskOf(value), evidence }, workspace));
    announce(`“${saved.title}” is in your tasks.`);
    onMade?.(saved.id);
  };
  return (
    <FormDialog title="Make a task" submit={task ? "Attach" : "Make the task"} onClose={onClose} onSubmit={save}>
      {!task && <TaskFields title={Array.from(title).slice(0, LONGEST_TITLE).join("")} />}
      <ErrorNotice error={open.error} />
      {evidence && tasks.length > 0 && (
        <Select
          label="The claims and their quotes go to"
          choices={{ "": "A new task", ...Object.fromEntries(tasks.map(({ id, title }) => [id, title])) }}
          value={task}
          onChange={({ target }) => setTask(target.value)}
        />
      )}
    </FormDialog>
  );
}
