import "./workspace.css";
import { useQuery } from "@tanstack/react-query";
import { Circle, CircleCheck, Flag, Pencil, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Task } from "../api/types";
import { useMayEdit } from "../lib/session";
import { keysOf } from "../lib/vocabulary";
import { EditTaskDialog } from "../tasks/EditTaskDialog";
import { deleteTask, useTasks } from "../tasks/queries";
import { useToggleTask } from "../tasks/status";
import { TaskDialog } from "../tasks/TaskDialog";
import { PriorityTag } from "../tasks/TaskFields";
import { IconButton } from "../ui/Button";
import { type Edit, EditMenu, deletion } from "../ui/Editing";
import { Section } from "../ui/Page";
import { Empty, Loaded, More } from "../ui/States";
import { RESTORABLE } from "../ui/trash";
import { PartDialog } from "./PartDialog";
import { PartRow } from "./PartRow";
import { PARTS } from "./parts";
import { planQuery } from "./queries";

/** It is given the id of each task or part that is added. */
type OnMade = (id: string) => void;

const additions = (onMade?: OnMade): Edit[] => [
  { name: "Task", icon: CircleCheck, dialog: (close) => <TaskDialog onMade={onMade} onClose={close} /> },
  ...keysOf(PARTS).map((kind): Edit => ({
    ...PARTS[kind],
    dialog: (close) => <PartDialog kind={kind} onMade={onMade} onClose={close} />,
  })),
];

/** The workspace's tasks, milestones, checklists and outputs. `empty` stands in for all of it while there are none. */
export function Plan({ empty, actions, onMade }: { empty?: ReactNode; actions?: ReactNode; onMade?: OnMade }) {
  const plan = useQuery(planQuery);
  const list = useTasks();
  const show = (tasks: Task[], parts: NonNullable<typeof plan.data>) => {
    const isEmpty = tasks.length + parts.length === 0;
    if (isEmpty && empty) return empty;
    return (
      <>
        <div className="row">
          <EditMenu
            label="Add to the plan"
            kind="plain"
            icon={Plus}
            content="Add to the plan"
            edits={additions(onMade)}
          />
          {actions}
        </div>
        {isEmpty && (
          <Empty icon={Flag} title="Nothing is planned yet">
            Add tasks, milestones, checklists, and the outputs that this work is to yield.
          </Empty>
        )}
        {tasks.length > 0 && (
          <Section title="Tasks">
            <ul className="list dense">
              {tasks.map((task) => (
                <TaskRow key={task.id} task={task} />
              ))}
            </ul>
            <More query={list} />
          </Section>
        )}
        {keysOf(PARTS).map((kind) => {
          const own = parts.filter((part) => part.kind === kind);
          return (
            own.length > 0 && (
              <Section key={kind} title={`${PARTS[kind].name}s`}>
                <ul className="list dense">
                  {own.map((part) => (
                    <PartRow key={part.id} part={part} />
                  ))}
                </ul>
              </Section>
            )
          );
        })}
      </>
    );
  };
  return <Loaded query={list}>{(tasks) => <Loaded query={plan}>{(parts) => show(tasks, parts)}</Loaded>}</Loaded>;
}

function TaskRow({ task }: { task: Task }) {
  const toggle = useToggleTask();
  const isOpen = task.status === "open";
  return (
    <li className="planned" data-done={!isOpen}>
      <IconButton
        icon={isOpen ? Circle : CircleCheck}
        label={`${isOpen ? "Close" : "Reopen"} “${task.title}”`}
        disabled={!useMayEdit()}
        onClick={() => toggle.mutate(task)}
      />
      <div className="grow">
        <Link href={`/tasks/${task.id}`} className="row-title small" dir="auto">
          {task.title}
        </Link>{" "}
        {task.priority !== "medium" && <PriorityTag priority={task.priority} />}
      </div>
      <EditMenu
        label={`More for “${task.title}”`}
        edits={[
          { name: "Edit", icon: Pencil, dialog: (close) => <EditTaskDialog task={task} onClose={close} /> },
          deletion("this task", `Its copy of the evidence goes with it. ${RESTORABLE}`, () =>
            deleteTask(task.id, task.revision),
          ),
        ]}
      />
    </li>
  );
}
