import { Pause, Pencil, Play } from "lucide-react";
import type { ReactNode } from "react";
import type { Watch } from "../api/types";
import { useAction } from "../lib/action";
import { dotted, moment } from "../lib/format";
import { useMayEdit, useSession } from "../lib/session";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { type Edit, EditMenu } from "../ui/Editing";
import { ErrorNotice } from "../ui/Notice";
import { inWords } from "./cadence";

interface Props {
  title: string;
  timed: Pick<Watch, "cron" | "time_zone" | "next_at" | "error" | "owner">;
  /** What doing it at once is called. */
  verb: string;
  onNow: () => Promise<unknown>;
  onPause: (isPaused: boolean) => Promise<unknown>;
  editor: (close: () => void) => ReactNode;
  deletion: Edit;
  children?: ReactNode;
}

/** A schedule or a watch. It acts with its maker's rights, so others can only pause or delete it. */
export function TimedRow({ title, timed, verb, onNow, onPause, editor, deletion, children }: Props) {
  const { cron, time_zone, next_at, error, owner } = timed;
  const now = useAction(onNow);
  const isOwn = useSession().user.name === owner;
  const isElsewhere = time_zone !== Intl.DateTimeFormat().resolvedOptions().timeZone;
  const mayEdit = useMayEdit();
  const askToPause = (close: () => void) => (
    <FormDialog title={`Pause “${title}”?`} submit="Pause" onClose={close} onSubmit={() => onPause(true)}>
      <p>It runs in the name of {owner}, who alone can resume it.</p>
    </FormDialog>
  );
  const pause: Edit = isOwn
    ? { name: "Pause", icon: Pause, perform: () => onPause(true) }
    : { name: "Pause", icon: Pause, dialog: askToPause };
  return (
    <li className="stack">
      <div className="timed">
        <div className="grow">
          <h2 className="row-title" dir="auto">
            {title}
          </h2>
          <p className="hint">
            {next_at === null && <span className="tag warn">Paused</span>}{" "}
            {dotted(
              `${inWords(cron)}, ${time_zone}`,
              next_at && `next on ${moment(next_at)}${isElsewhere ? " your time" : ""}`,
              !isOwn && `by ${owner}${next_at ? "" : ", who alone can resume it"}`,
            )}
          </p>
        </div>
        {mayEdit && (
          <Button busy={now.isPending} onClick={() => now.mutate()}>
            {verb}
          </Button>
        )}
        <EditMenu
          label={`More for “${title}”`}
          edits={[
            isOwn && { name: "Edit", icon: Pencil, dialog: editor },
            next_at === null ? isOwn && { name: "Resume", icon: Play, perform: () => onPause(false) } : pause,
            deletion,
          ]}
        />
      </div>
      {children}
      <ErrorNotice error={error} />
    </li>
  );
}
