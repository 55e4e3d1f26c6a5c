import { Undo2 } from "lucide-react";
import { useState } from "react";
import { hasCode } from "../api/client";
import { useChange } from "../lib/action";
import { inStudioTerms } from "../lib/advice";
import { capitalised } from "../lib/format";
import { announce } from "../lib/toasts";
import { Button } from "./Button";
import { FormDialog } from "./Dialog";

interface Props {
  /** What is undone, for a screen reader. */
  subject?: string;
  onUndo: (force: boolean) => Promise<unknown>;
}

/** If the thing has changed since, it says so and asks before it undoes anything. */
export function UndoButton({ subject, onUndo }: Props) {
  const [refusal, setRefusal] = useState<Error>();
  const undo = useChange(
    () => onUndo(false),
    (error) => (hasCode(error, "CONFLICT") ? setRefusal(error) : announce(error)),
  );
  return (
    <>
      <Button kind="quiet" icon={Undo2} busy={undo.isPending} onClick={() => undo.mutate()}>
        Undo{subject && <span className="unseen"> {subject}</span>}
      </Button>
      {refusal && (
        <FormDialog
          title="Undo it all the same?"
          submit="Undo all the same"
          kind="danger"
          onClose={() => setRefusal(undefined)}
          onSubmit={() => onUndo(true)}
        >
          <p>{capitalised(inStudioTerms(refusal.message))}.</p>
          <p>Undoing it may discard that later work.</p>
        </FormDialog>
      )}
    </>
  );
}
