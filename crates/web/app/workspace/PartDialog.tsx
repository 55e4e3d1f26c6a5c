import { useQuery } from "@tanstack/react-query";
import type { PlanPart } from "../api/types";
import { runsQuery } from "../history/queries";
import { items } from "../lib/format";
import { FormDialog } from "../ui/Dialog";
import { Input, Select, TextArea, type Values } from "../ui/Form";
import { EditDialog } from "../ui/Revising";
import { Loaded } from "../ui/States";
import { createPart, readPlan, updatePart } from "./queries";

type Kind = PlanPart["kind"];

const partOf = (value: Values) => ({
  title: value("title"),
  text: value("text"),
  due: value("due"),
  run: value("run"),
  points: items(value("points"), /\n/),
});

interface Props {
  kind: Kind;
  part?: PlanPart;
  onMade?: (id: string) => void;
  onClose: () => void;
}

/** Makes a part of the plan, or edits `part`. */
export function PartDialog({ kind, part, onMade, onClose }: Props) {
  if (part)
    return (
      <EditDialog
        title={`Edit the ${kind}`}
        thing={part}
        fieldsOf={({ title, text, due, run, points }) => ({
          title,
          text,
          due,
          run,
          points: points.map(({ text }) => text),
        })}
        typed={partOf}
        labels={{ text: "Notes", run: "Report" }}
        read={async () => (await readPlan()).find(({ id }) => id === part.id)}
        save={({ points: texts, ...rest }, current) => {
          // A point keeps the tick that it has now, whoever made that.
          const points = texts?.map((text) => current.points.find((point) => point.text === text) ?? { text });
          return updatePart(part.id, { ...rest, points });
        }}
        onClose={onClose}
      >
        {(part) => <PartFields kind={kind} part={part} />}
      </EditDialog>
    );
  const add = async (value: Values) => {
    const { points, ...rest } = partOf(value);
    const { id } = await createPart({ kind, ...rest, points: points.map((text) => ({ text })) });
    onMade?.(id);
  };
  return (
    <FormDialog title={`New ${kind}`} submit="Save" onClose={onClose} onSubmit={add}>
      <PartFields kind={kind} />
    </FormDialog>
  );
}

function PartFields({ kind, part }: { kind: Kind; part?: PlanPart }) {
  return (
    <>
      <Input label="Title" name="title" required defaultValue={part?.title} />
      {(kind === "checklist" || Boolean(part?.points.length)) && (
        <TextArea
          label="Points"
          name="points"
          hint="One on each line."
          defaultValue={part?.points.map(({ text }) => text).join("\n")}
        />
      )}
      <TextArea label="Notes" name="text" defaultValue={part?.text} />
      <Input label="Due" name="due" type="date" defaultValue={part?.due} />
      {(kind === "output" || Boolean(part?.run)) && <ReportSelect chosen={part?.run ?? ""} />}
    </>
  );
}

function ReportSelect({ chosen }: { chosen: string }) {
  return (
    <Loaded query={useQuery(runsQuery({ limit: 100 }))}>
      {({ runs }) => {
        const recent = Object.fromEntries(runs.map((run) => [run.id, run.topic ?? run.question]));
        return (
          <Select
            label="Report"
            name="run"
            choices={{ [chosen]: "An earlier run", "": "None yet", ...recent }}
            defaultValue={chosen}
          />
        );
      }}
    </Loaded>
  );
}
