import type { Priority, Task } from "../api/types";
import { Input, Select, TextArea, type Values } from "../ui/Form";

export const PRIORITIES: Record<Priority, string> = { urgent: "Urgent", high: "High", medium: "Medium", low: "Low" };

export const taskOf = (value: Values) => ({
  title: value("title"),
  description: value("description"),
  priority: value("priority") as Priority,
});

export function TaskFields({ title, description, priority = "medium" }: Partial<Task>) {
  return (
    <>
      <Input label="Title" name="title" required defaultValue={title} />
      <TextArea label="Notes" name="description" defaultValue={description} />
      <Select label="Priority" name="priority" choices={PRIORITIES} defaultValue={priority} />
    </>
  );
}

export function PriorityTag({ priority }: { priority: Priority }) {
  const tone = { urgent: "bad", high: "warn", medium: "", low: "" }[priority];
  return <span className={`tag ${tone}`}>{PRIORITIES[priority]}</span>;
}
