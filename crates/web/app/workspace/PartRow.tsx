import { Circle, CircleCheck, Pencil } from "lucide-react";
import { Link } from "wouter";
import { queryClient } from "../api/cache";
import type { Mark, PlanPart } from "../api/types";
import { useAction } from "../lib/action";
import { date } from "../lib/format";
import { useMayEdit } from "../lib/session";
import { IconButton } from "../ui/Button";
import { EditMenu, deletion } from "../ui/Editing";
import { Checkbox } from "../ui/Form";
import { RESTORABLE } from "../ui/trash";
import { PartDialog } from "./PartDialog";
import { deletePart, planQuery, updatePart } from "./queries";

export function PartRow({ part }: { part: PlanPart }) {
  const { id, kind, title, text, due, run } = part;
  const mayEdit = useMayEdit();
  const change = useAction(async ({ mark }: Pick<PlanPart, "is_done" | "points"> & { mark: Mark }) => {
    await updatePart(id, { marks: [mark] });
    await queryClient.invalidateQueries(planQuery);
  });
  // A tick shows at once, and the next one builds on it. Only the one tick is sent.
  const { is_done, points } = change.isPending ? change.variables : part;
  return (
    <li className="planned" data-done={is_done}>
      <IconButton
        icon={is_done ? CircleCheck : Circle}
        label={`Mark “${title}” as ${is_done ? "not done" : "done"}`}
        disabled={!mayEdit}
        onClick={() => change.mutate({ is_done: !is_done, points, mark: { is_done: !is_done } })}
      />
      <div className="grow">
        <p className="row-title small" dir="auto">
          {title}
        </p>
        {text && (
          <p className="muted lines" dir="auto">
            {text}
          </p>
        )}
        {(due || run) && (
          <p className="meta">
            {due && <span>Due {date(`${due}T00:00`)}</span>}
            {run && <Link href={`/runs/${run}`}>Its report</Link>}
          </p>
        )}
        {points.map((point, index) => (
          <div key={index}>
            <Checkbox
              label={point.text}
              disabled={!mayEdit}
              checked={point.is_done}
              onChange={() =>
                change.mutate({
                  is_done,
                  points: points.with(index, { ...point, is_done: !point.is_done }),
                  mark: { point: index + 1, text: point.text, is_done: !point.is_done },
                })
              }
            />
          </div>
        ))}
      </div>
      <EditMenu
        label={`More for “${title}”`}
        edits={[
          { name: "Edit", icon: Pencil, dialog: (close) => <PartDialog kind={kind} part={part} onClose={close} /> },
          deletion(`this ${kind}`, RESTORABLE, () => deletePart(id, part.revision)),
        ]}
      />
    </li>
  );
}
