import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { runsQuery } from "../api/queries";
import type { PlanPart } from "../api/types";
import { items } from "../lib/format";
import { FormDialog } from "../ui/Dialog";
import { Input, Select, TextArea, type Values } from "../ui/Form";
import { Loaded } from "../ui/States";
import { ofPart } from "./parts";

/** Makes a part of the plan, or edits `part`. */
export function PartDialog({ kind, part, onClose }: { kind: PlanPart["kind"]; part?: PlanPart; onClose: () => void }) {
  const save = (value: Values) => {
    const isDone = (text: string) => part?.points.some((point) => point.text === text && point.is_done) ?? false;
    const points = items(value("points"), /\n/).map((text) => ({ text, is_done: isDone(text) }));
    const body = { title: value("title"), text: value("text"), due: value("due"), run: value("run"), points };
    return part
      ? ok(api.PATCH("/api/plan/{part}", { ...ofPart(part.id), body }))
      : ok(api.POST("/api/plan", { body: { part: { kind, ...body } } }));
  };
  return (
    <FormDialog title={part ? `Edit the ${kind}` : `New ${kind}`} submit="Save" onClose={onClose} onSubmit={save}>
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
    </FormDialog>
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
