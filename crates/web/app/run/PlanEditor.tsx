import { ArrowDown, ArrowUp, Plus, Trash2 } from "lucide-react";
import { useId } from "react";
import type { Plan, Run, Usage } from "../api/types";
import { compact, counted, dotted, money } from "../lib/format";
import { useMayEdit } from "../lib/session";
import { useStored } from "../lib/stored";
import { Button, IconButton } from "../ui/Button";
import { Form, TextArea } from "../ui/Form";
import { Section } from "../ui/Page";
import { useShowRun } from "./control";
import { PlanTerms } from "./PlanTerms";
import { approveRun } from "./queries";

// The limits of `Plan::validate`.
const MOST_SUB_QUESTIONS = 8;
const MOST_SEARCHES = 4;
const LONGEST_LINE = 300;
const MOST_LISTED = { lines: 12, characters: LONGEST_LINE };
const MOST_CRITERIA = { lines: 60, characters: 1_000 };

const LISTS = {
  situation: "Your situation",
  needs: "What the report must deliver",
  include: "Include a study if",
  exclude: "Exclude a study if",
  players: "Players",
  columns: "Columns of the table",
};

type SubQuestion = Plan["sub_questions"][number];

const tidy = (lines: string[]) => lines.map((line) => line.trim()).filter(Boolean);

function excess(typed: string[], most: { lines: number; characters: number }) {
  const lines = tidy(typed);
  if (lines.length > most.lines) return `Keep to ${most.lines} lines.`;
  const isLong = (line: string) => Array.from(line).length > most.characters;
  return lines.some(isLong) && `Keep each line to ${counted(most.characters, "character")}.`;
}

/** Edits are kept in the tab until they are approved, so a reload loses none. */
export function PlanEditor({ run, proposed }: { run: Run; proposed: Plan }) {
  const show = useShowRun();
  const [plan, setPlan] = useStored(`plan:${run.id}:${run.workers.length}`, proposed, sessionStorage);
  const isEdited = JSON.stringify(plan) !== JSON.stringify(proposed);
  const parts = plan.sub_questions;
  const setParts = (sub_questions: SubQuestion[]) => setPlan({ ...plan, sub_questions });
  const isBrief = Boolean(proposed.title ?? proposed.needs);
  const has = {
    situation: isBrief,
    needs: isBrief,
    include: run.dials.format === "review",
    exclude: run.dials.format === "review",
    players: run.dials.format === "matrix",
    columns: Boolean(proposed.columns?.length),
  };
  const lists = (Object.keys(LISTS) as (keyof typeof LISTS)[]).filter((name) => has[name] && !run.next_round);

  if (!useMayEdit()) return <Proposal run={run} plan={proposed} />;

  const approve = async () => {
    const edited = { ...plan, sub_questions: parts.map((part) => ({ ...part, queries: tidy(part.queries) })) };
    if (!plan.title?.trim()) delete edited.title;
    for (const name of lists) edited[name] = tidy(plan[name] ?? []);
    show(await approveRun(run.id, isEdited ? edited : null));
    setPlan(undefined);
  };
  const aside = (
    <>
      <p className="grow muted">{run.estimate && !run.next_round && estimate(run.estimate, isEdited)}</p>
      {isEdited && (
        <Button kind="quiet" onClick={() => setPlan(undefined)}>
          Undo edits
        </Button>
      )}
    </>
  );
  return (
    <Section
      title={run.next_round ? "The next round" : "The plan"}
      lead={
        run.next_round
          ? "Edit the follow-ups, or remove them all to stop searching and write."
          : "Change anything. Nothing is searched until you approve."
      }
    >
      <PlanTerms run={run} />
      <div className="long-form">
        <Form submit="Approve and run" onSubmit={approve} aside={aside}>
          {lists.length > 0 && (
            <div className="card fields">
              {isBrief && (
                <TextArea
                  label="Title"
                  rows={1}
                  maxLength={LONGEST_LINE}
                  value={plan.title ?? ""}
                  onChange={({ target }) => setPlan({ ...plan, title: target.value })}
                />
              )}
              {lists.map((name) => (
                <TextArea
                  key={name}
                  label={LISTS[name]}
                  hint="One a line."
                  problem={
                    isEdited &&
                    excess(plan[name] ?? [], name === "include" || name === "exclude" ? MOST_CRITERIA : MOST_LISTED)
                  }
                  value={(plan[name] ?? []).join("\n")}
                  onChange={({ target }) => setPlan({ ...plan, [name]: target.value.split("\n") })}
                />
              ))}
            </div>
          )}
          {parts.map((part, index) => (
            <PartEditor
              key={index}
              part={part}
              number={index + 1}
              isChecked={isEdited}
              isNeeded={parts.length === 1 && !run.next_round}
              isLast={index === parts.length - 1}
              onChange={(changed) => setParts(parts.with(index, changed))}
              onMove={(by) => setParts(parts.toSpliced(index, 1).toSpliced(index + by, 0, part))}
              onRemove={() => setParts(parts.toSpliced(index, 1))}
            />
          ))}
          <div>
            <Button
              icon={Plus}
              disabled={parts.length >= MOST_SUB_QUESTIONS}
              onClick={() => setParts([...parts, { heading: "", question: "", queries: [] }])}
            >
              Add a sub-question
            </Button>
          </div>
        </Form>
      </div>
    </Section>
  );
}

function Proposal({ run, plan }: { run: Run; plan: Plan }) {
  return (
    <Section title="The plan" lead="It waits for an editor’s approval.">
      <PlanTerms run={run} />
      <ol className="list">
        {plan.sub_questions.map(({ question, queries }, index) => (
          <li key={index} dir="auto">
            <p className="row-title">{question}</p>
            <p className="hint">{dotted(...queries)}</p>
          </li>
        ))}
      </ol>
    </Section>
  );
}

function estimate({ searches, pages, prompt_tokens, completion_tokens, money: cost }: Usage, isEdited: boolean) {
  const tokens = prompt_tokens + completion_tokens;
  const parts = dotted(
    counted(searches, "search", "searches"),
    counted(pages, "page"),
    tokens > 0 && `${compact(tokens)} tokens`,
    cost > 0 && money(cost),
  );
  return `${isEdited ? "Before your edits, at" : "At"} most about ${parts}`;
}

interface PartProps {
  part: SubQuestion;
  number: number;
  /** The plan as it was proposed is approved without being sent, so nothing in it can be wrong. */
  isChecked: boolean;
  /** It is the last one left of a plan that must have one. */
  isNeeded: boolean;
  isLast: boolean;
  onChange: (part: SubQuestion) => void;
  onMove: (by: number) => void;
  onRemove: () => void;
}

function PartEditor({ part, number, isChecked, isNeeded, isLast, onChange, onMove, onRemove }: PartProps) {
  const problemId = useId();
  const lacksHeading = isChecked && !part.heading.trim();
  const searchProblem =
    tidy(part.queries).length === 0
      ? "Give at least one search."
      : excess(part.queries, { lines: MOST_SEARCHES, characters: LONGEST_LINE });
  return (
    <fieldset className="card plan-part" aria-label={`Sub-question ${number}`}>
      <div className="plan-part-head">
        <span className="plan-number">{number}</span>
        <input
          aria-label="Heading"
          placeholder="Heading"
          aria-required
          aria-invalid={lacksHeading}
          aria-describedby={lacksHeading ? problemId : undefined}
          value={part.heading}
          onChange={({ target }) => onChange({ ...part, heading: target.value })}
          // Enter would submit the form, which starts the run.
          onKeyDown={(event) => event.key === "Enter" && !event.nativeEvent.isComposing && event.preventDefault()}
        />
        <IconButton icon={ArrowUp} label="Move up" disabled={number === 1} onClick={() => onMove(-1)} />
        <IconButton icon={ArrowDown} label="Move down" disabled={isLast} onClick={() => onMove(1)} />
        <IconButton icon={Trash2} label="Remove" disabled={isNeeded} onClick={onRemove} />
      </div>
      {lacksHeading && (
        <p id={problemId} className="hint problem">
          Give it a heading.
        </p>
      )}
      <TextArea
        label="Question"
        rows={1}
        aria-required
        problem={isChecked && !part.question.trim() && "Write the question."}
        value={part.question}
        onChange={({ target }) => onChange({ ...part, question: target.value })}
      />
      <TextArea
        label="Searches, one a line"
        rows={1}
        problem={isChecked && searchProblem}
        value={part.queries.join("\n")}
        onChange={({ target }) => onChange({ ...part, queries: target.value.split("\n") })}
      />
    </fieldset>
  );
}
