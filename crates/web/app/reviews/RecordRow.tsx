import { BookOpen, Check, X } from "lucide-react";
import { useState } from "react";
import type { Choice, RecordView, ReviewView } from "../api/types";
import { upload } from "../api/upload";
import { useAction } from "../lib/action";
import { humanised } from "../lib/format";
import { announce } from "../lib/toasts";
import { Passage } from "../quotes/Passage";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { DialogButton, ForEditors } from "../ui/Editing";
import { FileButton } from "../ui/Files";
import { Input } from "../ui/Form";
import { accept, attachTexts, decide, updateReview } from "./queries";
import { Abstract, ProposalNote, imprint } from "./RecordText";

const CHOICES = { include: "included it", exclude: "excluded it", not_retrieved: "could not get it" };
const STAGES = { abstract: "on its abstract", full_text: "on its full text" };

/** Attaches files to `record`, or else each to the record that it matches. With no file, an open copy is fetched. */
export function useAttaching(review: ReviewView, record?: string) {
  return useAction(async (chosen: File[]) => {
    const files = await Promise.all(chosen.map(async (file) => (await upload(file)).file));
    const { studies } = await attachTexts(review.id, { record, files });
    announce(`Attached to ${studies.map(({ label }) => label).join(", ")}.`);
  });
}

interface Props {
  review: ReviewView;
  record: RecordView;
}

export function RecordRow({ review, record }: Props) {
  const { title, fate, reason, votes, proposal, same_as, full_text, conflict } = record;
  const [isReading, setReading] = useState(false);
  return (
    <li className="stack record-row">
      <div>
        <p className="row-title" dir="auto">
          {title || "Untitled"}
        </p>
        <p className="hint">{imprint(record)}</p>
      </div>
      <p>
        <span className={conflict ? "tag warn" : fate === "included" ? "tag good" : "tag"}>
          {conflict ? `Conflict ${STAGES[conflict]}` : humanised(fate)}
        </span>{" "}
        <span className="hint">{reason}</span>
      </p>
      {same_as && (
        <p className="hint">
          {fate === "duplicate" ? "The same as" : "Parted from"} “{same_as.title}”. {imprint(same_as)}
        </p>
      )}
      {(review.reviewers > 1 || conflict) &&
        votes.map(({ name, choice, stage, reason, casting }, index) => (
          <p key={index} className="hint">
            {casting === "settlement" && "Settled: "}
            {name} {CHOICES[choice]} {STAGES[stage]}. {reason}
          </p>
        ))}
      {proposal && fate === "undecided" && <ProposalNote proposal={proposal} />}
      <details className="fold" open={conflict === "abstract"}>
        <summary>Abstract</summary>
        <Abstract record={record} />
      </details>
      <div className="row">
        {full_text && (
          <Button icon={BookOpen} onClick={() => setReading(true)}>
            Read
          </Button>
        )}
        <ForEditors>
          <Changes review={review} record={record} />
        </ForEditors>
      </div>
      {isReading && full_text && (
        <Passage
          quote={{ sha256: full_text, title, url: "", quote: "", start: 0, end: 0, page: null }}
          onClose={() => setReading(false)}
        />
      )}
    </li>
  );
}

function Changes({ review, record }: Props) {
  const { id, fate, conflict, votes, full_text, same_as, proposal } = record;
  const action = useAction((perform: () => Promise<unknown>) => perform());
  const attach = useAttaching(review, id);
  const quiet = (name: string, perform: () => Promise<unknown>) => (
    <Button kind="quiet" onClick={() => action.mutate(perform)}>
      {name}
    </Button>
  );
  if (fate === "duplicate") return quiet("Not a duplicate", () => updateReview(review.id, { part: [id] }));

  const stage = conflict ?? (["undecided", "excluded_on_abstract"].includes(fate) ? "abstract" : "full_text");
  const isSettled = (at: string) => votes.some((vote) => vote.stage === at && vote.casting === "settlement");
  const send = (choice: Choice | null, reason = "", at = stage) =>
    decide(review.id, {
      stage: at,
      settles: (at === stage && conflict !== null) || isSettled(at),
      decisions: [{ record: id, choice, reason }],
    });
  // A text that is not at hand cannot be the ground for excluding, so that goes back to the abstract.
  const ground = stage === "full_text" && !full_text ? "abstract" : stage;
  const exclusion = (close: () => void) => (
    <FormDialog
      title={`Exclude it ${STAGES[ground]}`}
      submit="Exclude"
      onClose={close}
      onSubmit={(value) => send("exclude", value("reason"), ground)}
    >
      <Input label="Reason" name="reason" list="reasons" required={ground === "full_text"} />
      <datalist id="reasons">
        {review.reasons.map((reason) => (
          <option key={reason} value={reason} />
        ))}
      </datalist>
    </FormDialog>
  );
  const mine = votes.findLast((vote) => vote.stage === stage && (vote.is_mine || vote.casting === "settlement"));
  const stands = conflict ? undefined : mine?.choice;
  return (
    <>
      {stands !== "include" && (
        <Button icon={Check} onClick={() => action.mutate(() => send("include"))}>
          {conflict ? "Settle: include" : "Include"}
        </Button>
      )}
      {stands !== "exclude" && (
        <DialogButton icon={X} dialog={exclusion}>
          {conflict ? "Settle: exclude" : "Exclude"}
        </DialogButton>
      )}
      {proposal && fate === "undecided" && !mine && quiet("Accept", () => accept(review.id, { records: [id] }))}
      {stage === "full_text" && (
        <FileButton kind="quiet" busy={attach.isPending} onFiles={attach.mutate}>
          {full_text ? "Replace its text" : "Attach its text"}
        </FileButton>
      )}
      {stage === "full_text" && !full_text && (record.doi ?? record.url) && (
        <Button kind="quiet" onClick={() => attach.mutate([])}>
          Fetch an open copy
        </Button>
      )}
      {stage === "full_text" &&
        !full_text &&
        stands !== "not_retrieved" &&
        quiet("Cannot get it", () => send("not_retrieved"))}
      {stands && quiet("Undo", () => send(null))}
      {same_as && quiet("A duplicate after all", () => updateReview(review.id, { rejoin: [id] }))}
    </>
  );
}
