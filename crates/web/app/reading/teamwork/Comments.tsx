import { MessageSquare } from "lucide-react";
import type { Claim, ClaimComment } from "../../api/types";
import { counted, dotted, moment } from "../../lib/format";
import { useHolder, useSession } from "../../lib/session";
import { RemoveButton } from "../../ui/RemoveButton";
import { deleteComment } from "../queries";
import { useRoom } from "../room";
import { useTeamwork } from "./teamwork";

const useCommentsOn = ({ id }: Claim) => useTeamwork()?.comments.filter(({ claim }) => claim === id) ?? [];

/** The sign, after a sentence, that it has comments. */
export function CommentMark({ claim, onOpen }: { claim: Claim; onOpen: () => void }) {
  const count = useCommentsOn(claim).length;
  if (count === 0) return null;
  return (
    <button type="button" className="comment-mark" aria-label={counted(count, "comment")} onClick={onOpen}>
      <MessageSquare />
      {count}
    </button>
  );
}

/** The way from the head of a report to all its comments. */
export function CommentCount() {
  const { change } = useRoom();
  const count = useTeamwork()?.comments.length ?? 0;
  if (count === 0) return null;
  return (
    <button type="button" onClick={() => change({ panel: "ledger", show: "comments" })}>
      {counted(count, "comment")} in all
    </button>
  );
}

export function CommentsOn({ claim }: { claim: Claim }) {
  const comments = useCommentsOn(claim);
  if (comments.length === 0) return null;
  return (
    <ul className="comments" aria-label="Comments">
      {comments.map((comment) => (
        <li key={comment.id}>
          <Comment comment={comment} />
          {comment.sentence !== claim.text && (
            <p className="hint" dir="auto">
              It then read: “{comment.sentence}”
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

export function Comment({ comment: { id, user, by, at, text } }: { comment: ClaimComment }) {
  const { run } = useRoom();
  const isOwn = useSession().user.id === user;
  const role = useHolder()?.role;
  return (
    <div className="comment">
      <div className="grow">
        <p className="hint">{dotted(by, moment(at))}</p>
        <p className="lines" dir="auto">
          {text}
        </p>
      </div>
      {(role === "owner" || (role === "editor" && isOwn)) && (
        <RemoveButton verb="Delete" subject={`the comment by ${by}`} onConfirm={() => deleteComment(run.id, id)}>
          It is deleted for good, from every version of the report.
        </RemoveButton>
      )}
    </div>
  );
}
