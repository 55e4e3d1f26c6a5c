import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { MethodSelect } from "../choose/MethodSelect";
import { createRun } from "../choose/queries";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Checkbox, TextArea, type Values } from "../ui/Form";
import { Warnings } from "../ui/Notice";
import { useChat } from "./context";
import { briefQuery } from "./queries";

interface Props {
  /** The message that is being written, which may be empty. */
  message: string;
  agent: string | null;
  onClose: () => void;
}

/**
 * Starts a run on a question drafted from the chat, and pins it so that the chat shows its progress and draws on what
 * it reads.
 */
export function ResearchDialog({ message, agent, onClose }: Props) {
  const { conversation, pin } = useChat();
  // These are fixed on opening, since a change would have the model draft again.
  const [{ chat, text }] = useState({
    chat: conversation?.id ?? "",
    text: message.trim() || (conversation?.turns.at(-1)?.subject ?? ""),
  });
  const brief = useQuery(briefQuery(chat, { text, agent }));
  const draft = brief.data?.question;
  const [typed, setTyped] = useState<{ text: string; hasSeenDraft: boolean }>();
  const collections =
    brief.data?.collections ??
    conversation?.pins.flatMap(({ target, home }) =>
      target.kind === "collection" && !home ? target.collection : [],
    ) ??
    [];

  const start = async (value: Values) => {
    const run = await createRun({
      question: value("question"),
      method: value("method") || null,
      dials: { oversight: "plan" },
      collections: value("pinned") ? collections : [],
    });
    await pin({ kind: "run", run: run.id });
  };
  return (
    <FormDialog title="Start research" submit="Plan the research" onClose={onClose} onSubmit={start}>
      <TextArea
        label="Question"
        name="question"
        required
        maxLength={20_000}
        value={typed?.text ?? draft ?? text}
        onChange={({ target }) => setTyped({ text: target.value, hasSeenDraft: typed?.hasSeenDraft ?? Boolean(draft) })}
        hint="You see the plan before anything is searched for. This chat will draw on what the research reads."
      />
      <div role="status" className="brief-status">
        {brief.isFetching && (
          <p className="status" data-tone="accent">
            <span className="spinner" /> Drafting the question from this chat
          </p>
        )}
        {brief.error && <p className="hint">No question could be drafted from this chat: {brief.error.message}</p>}
        {draft && draft !== text && typed && !typed.hasSeenDraft && (
          <>
            <p className="hint" dir="auto">
              Drafted from this chat: {draft}
            </p>
            <Button onClick={() => setTyped(undefined)}>Use the draft</Button>
          </>
        )}
        <Warnings warnings={brief.data?.warnings ?? []} />
      </div>
      {collections.length > 0 && (
        <Checkbox name="pinned" label={`Research only in the pinned collections: ${collections.join(", ")}`} />
      )}
      <MethodSelect name="method" />
    </FormDialog>
  );
}
