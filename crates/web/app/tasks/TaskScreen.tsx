import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, Check, Pencil, Undo2 } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import type { Task } from "../api/types";
import { date } from "../lib/format";
import { Address } from "../ui/Address";
import { Button, IconButton } from "../ui/Button";
import { ForEditors } from "../ui/Editing";
import { Page, Section } from "../ui/Page";
import { RemoveButton } from "../ui/RemoveButton";
import { Loaded } from "../ui/States";
import { VerdictMark } from "../ui/Verdict";
import { RESTORABLE } from "../ui/trash";
import { EditTaskDialog } from "./EditTaskDialog";
import { deleteTask, taskQuery } from "./queries";
import { useToggleTask } from "./status";
import { PriorityTag } from "./TaskFields";

export default function TaskScreen({ id }: { id: string }) {
  const query = useQuery(taskQuery(id));
  const task = query.data;
  const eyebrow = (
    <>
      <Link href="/tasks">
        <ArrowLeft /> Tasks
      </Link>
      {task && (
        <>
          <span>
            {task.status === "open" ? "Open since" : "Closed. Made on"} {date(task.created_at)}
          </span>
          <PriorityTag priority={task.priority} />
        </>
      )}
    </>
  );
  return (
    <Page title={task?.title ?? "Task"} eyebrow={eyebrow} actions={task && <Actions task={task} />}>
      <Loaded query={query}>
        {({ description, evidence }) => (
          <>
            {description && (
              <p className="prose lines" dir="auto">
                {description}
              </p>
            )}
            {evidence.length === 0 && (
              <p className="muted">
                No evidence is attached. The button beside a finding’s heading in any report attaches it.
              </p>
            )}
            {evidence.map((attachment, index) => (
              <Attachment key={index} {...attachment} />
            ))}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ task }: { task: Task }) {
  const [, navigate] = useLocation();
  const [isEditing, setEditing] = useState(false);
  const toggle = useToggleTask();
  return (
    <ForEditors>
      <Button icon={task.status === "open" ? Check : Undo2} busy={toggle.isPending} onClick={() => toggle.mutate(task)}>
        {task.status === "open" ? "Close" : "Reopen"}
      </Button>
      <IconButton icon={Pencil} label="Edit" onClick={() => setEditing(true)} />
      <RemoveButton
        verb="Delete"
        subject="this task"
        onConfirm={() => deleteTask(task.id, task.revision).then(() => navigate("/tasks"))}
      >
        Its copy of the evidence goes with it. {RESTORABLE}
      </RemoveButton>
      {isEditing && <EditTaskDialog task={task} onClose={() => setEditing(false)} />}
    </ForEditors>
  );
}

/** A copy, made when it was attached, which outlives its run. */
function Attachment({ run, question, heading, claims, report }: Task["evidence"][number]) {
  return (
    <Section
      title={heading}
      lead={
        <>
          From <Link href={`/runs/${run}`}>{question}</Link>
        </>
      }
    >
      <ul className="list">
        {claims.map(({ id, text, verdict, quotes }) => (
          <li key={id} className="stack">
            <p className="prose" dir="auto">
              {text}
            </p>
            {quotes.map(({ quote, title, url, page }, index) => (
              <div key={index} className="stack">
                {quote !== text && <blockquote dir="auto">{quote}</blockquote>}
                <p className="hint">
                  <Address url={url}>{title}</Address>
                  {page && `, p. ${page}`}
                </p>
              </div>
            ))}
            <p className="meta">
              <VerdictMark verdict={verdict} />
              <Link href={`/runs/${run}?claim=${id}`}>See it in the report</Link>
            </p>
          </li>
        ))}
      </ul>
      {report && (
        <details className="fold">
          <summary>The whole report, as it was</summary>
          <pre>{report}</pre>
        </details>
      )}
    </Section>
  );
}
