import { Pencil } from "lucide-react";
import type { KnownClaim } from "../api/types";
import { counted } from "../lib/format";
import { announce } from "../lib/toasts";
import { VERDICTS } from "../lib/vocabulary";
import { Quoted } from "../quotes/Quoted";
import { FormDialog } from "../ui/Dialog";
import { EditMenu, deletion } from "../ui/Editing";
import { TextArea, type Values } from "../ui/Form";
import { EditDialog } from "../ui/Revising";
import { VerdictMark } from "../ui/Verdict";
import { watching } from "../watching/WatchDialog";
import { RESTORABLE } from "../ui/trash";
import { createClaim, deleteClaim, readClaim, updateClaim } from "./queries";
import { Stance } from "./Stance";

export function ClaimRow({ claim }: { claim: KnownClaim }) {
  const { id, text, verdict, reason, evidence, note } = claim;
  const against = evidence.filter(({ stance }) => stance === "contradicts").length;
  return (
    <li className="known">
      <div className="grow">
        <p className="serif" dir="auto">
          {text}
        </p>
        {note && (
          <p className="hint lines" dir="auto">
            Note: {note}
          </p>
        )}
        <details>
          <summary className="meta">
            <VerdictMark verdict={verdict} />
            {against > 0 && <VerdictMark verdict="contradicted" word={`${against} against`} />}
            <span>{counted(evidence.length, "quote")}</span>
          </summary>
          <div className="stack">
            <p className="hint">{reason}</p>
            {evidence.map((quote, index) => (
              <Quoted key={index} quote={quote}>
                <Stance stance={quote.stance} />
              </Quoted>
            ))}
          </div>
        </details>
      </div>
      <EditMenu
        label={`More for “${text}”`}
        edits={[
          { name: "Edit", icon: Pencil, dialog: (close) => <ClaimDialog claim={claim} onClose={close} /> },
          watching({ kind: "claim", claim: id }, text),
          deletion("this claim", `Its report or chat keeps it. ${RESTORABLE}`, () => deleteClaim(id, claim.revision)),
        ]}
      />
    </li>
  );
}

const claimOf = (value: Values) => ({ text: value("text"), note: value("note") });

const announceVerdict = ({ verdict }: Pick<KnownClaim, "verdict">) =>
  announce(`${VERDICTS[verdict].word}. ${VERDICTS[verdict].meaning}`);

type Filed = Omit<KnownClaim, "entities">;

export function ClaimDialog({ claim, onClose }: { claim?: Filed; onClose: () => void }) {
  if (claim)
    return (
      <EditDialog
        title="Edit the claim"
        submit="Check and save"
        thing={claim}
        fieldsOf={({ text, note }) => ({ text, note })}
        typed={claimOf}
        labels={{ text: "Claim" }}
        read={() => readClaim(claim.id)}
        save={async (body) => {
          const saved = await updateClaim(claim.id, body);
          if (body.text !== undefined) announceVerdict(saved);
        }}
        onClose={onClose}
      >
        {(claim) => <ClaimFields {...claim} />}
      </EditDialog>
    );
  const add = (value: Values) => createClaim(claimOf(value)).then(announceVerdict);
  return (
    <FormDialog title="New claim" submit="Check and save" onClose={onClose} onSubmit={add}>
      <ClaimFields />
    </FormDialog>
  );
}

function ClaimFields({ text, note }: Partial<Filed>) {
  return (
    <>
      <TextArea
        label="Claim"
        name="text"
        required
        defaultValue={text}
        hint="It is checked against the workspace’s sources, and kept with its verdict."
      />
      <TextArea label="Note" name="note" defaultValue={note} />
    </>
  );
}
