import { MessageSquarePlus, Pencil } from "lucide-react";
import { useState } from "react";
import type { Claim } from "../../api/types";
import { useKeys } from "../../lib/hooks";
import { announce } from "../../lib/toasts";
import { VERDICTS } from "../../lib/vocabulary";
import { useShowRun } from "../../run/control";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { TextArea, type Values } from "../../ui/Form";
import { createComment, rewordClaim } from "../queries";
import { useRoom } from "../room";
import { useTeamwork } from "./teamwork";

const LONGEST_TEXT = 5_000;

/** The ways to edit the claim under examination, and to comment on it. */
export function ClaimActions({ claim }: { claim: Claim }) {
  const { mayChange, mayComment } = useTeamwork() ?? { mayChange: false, mayComment: false };
  const [dialog, setDialog] = useState<"edit" | "comment">();
  const close = () => setDialog(undefined);
  const edit = mayChange ? () => setDialog("edit") : undefined;
  const comment = mayComment ? () => setDialog("comment") : undefined;
  useKeys({ e: edit, c: comment });
  return (
    <>
      {comment && (
        <div className="row claim-actions">
          {edit && (
            <Button kind="quiet" icon={Pencil} aria-keyshortcuts="e" onClick={edit}>
              Edit
            </Button>
          )}
          <Button kind="quiet" icon={MessageSquarePlus} aria-keyshortcuts="c" onClick={comment}>
            Comment
          </Button>
        </div>
      )}
      {dialog === "edit" && <EditDialog claim={claim} onClose={close} />}
      {dialog === "comment" && <CommentDialog claim={claim} onClose={close} />}
    </>
  );
}

interface DialogProps {
  claim: Claim;
  onClose: () => void;
}

function EditDialog({ claim, onClose }: DialogProps) {
  const { run } = useRoom();
  const show = useShowRun();
  const save = async (value: Values) => {
    const version = await rewordClaim(run.id, { claim: claim.id, text: value("text") });
    // Its id is another if the report has been revised meanwhile.
    const edited = version.claims.find(({ edit }) => edit?.at === version.created_at) ?? claim;
    show(version, `?claim=${edited.id}`);
    announce(`Saved as a new version. The verdict on your sentence: ${VERDICTS[edited.verdict].word}.`);
  };
  return (
    <FormDialog title="Edit this sentence" submit="Check and save" onClose={onClose} onSubmit={save}>
      <TextArea
        label="Sentence"
        name="text"
        required
        rows={5}
        maxLength={LONGEST_TEXT}
        defaultValue={claim.text}
        hint="It is checked at once, and stands in a new version with its verdict and your name. This version stays as it is."
      />
    </FormDialog>
  );
}

function CommentDialog({ claim, onClose }: DialogProps) {
  const { run } = useRoom();
  const save = (value: Values) => createComment(run.id, { claim: claim.id, text: value("text") });
  return (
    <FormDialog title="Comment on this claim" submit="Add the comment" onClose={onClose} onSubmit={save}>
      <blockquote dir="auto">{claim.text}</blockquote>
      <TextArea
        label="Your comment"
        name="text"
        required
        rows={3}
        maxLength={LONGEST_TEXT}
        hint="The members of this workspace see it. It is in no export."
      />
    </FormDialog>
  );
}
