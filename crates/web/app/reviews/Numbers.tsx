import { Plus, Sparkles, Trash2 } from "lucide-react";
import { useState } from "react";
import type { ReviewView, StudyView, TrialField, TrialOutcome } from "../api/types";
import { useAction } from "../lib/action";
import { useMayEdit } from "../lib/session";
import { Button, IconButton } from "../ui/Button";
import { Dialog, FormDialog } from "../ui/Dialog";
import { DialogButton, ForEditors } from "../ui/Editing";
import { Form, Input, Select, type Values } from "../ui/Form";
import { DataTable, Section } from "../ui/Page";
import { VerdictMark } from "../ui/Verdict";
import { showWarnings } from "./Imports";
import { extractNumbers, setNumber, updateReview } from "./queries";
import { MEASURES, Quotes, Studies, columnsOf } from "./studies";

export function Numbers({ review }: { review: ReviewView }) {
  const add = (value: Values) => {
    const [name, treated, control] = [value("name"), value("treated"), value("control")];
    const measure = value("measure") as TrialOutcome["measure"];
    return updateReview(review.id, { add_outcome: { name, treated, control, measure } });
  };
  const last = review.outcomes.at(-1);
  const dialog = (close: () => void) => (
    <FormDialog title="Add an outcome" submit="Add" onClose={close} onSubmit={add}>
      <Input label="Outcome" name="name" required hint="With its time point, such as “Death within one year”." />
      <Input label="Treated arm" name="treated" required defaultValue={last?.treated} />
      <Input label="Control arm" name="control" required defaultValue={last?.control} />
      <Select label="Measure" name="measure" choices={MEASURES} hint="The last two need means and SDs." />
    </FormDialog>
  );
  return (
    <Studies review={review}>
      {(studies) => (
        <>
          {review.outcomes.map((outcome) => (
            <Outcome key={outcome.id} review={review.id} outcome={outcome} studies={studies} />
          ))}
          <div className="row">
            <DialogButton icon={Plus} kind={last ? "plain" : "primary"} dialog={dialog}>
              Add an outcome
            </DialogButton>
            <span className="hint">
              A study is pooled once each of its numbers is supported, or confirmed by a person.
            </span>
          </div>
        </>
      )}
    </Studies>
  );
}

interface Props {
  review: string;
  outcome: TrialOutcome;
}

function Outcome({ review, outcome, studies }: Props & { studies: StudyView[] }) {
  const columns = columnsOf(outcome);
  const remove = useAction(() => updateReview(review, { remove_outcome: outcome.id }));
  const isEmpty = studies.every(({ numbers }) => Object.keys(numbers[outcome.id] ?? {}).length === 0);
  return (
    <Section
      title={outcome.name}
      actions={
        <ForEditors>
          {isEmpty && <IconButton icon={Trash2} label={`Remove ${outcome.name}`} onClick={() => remove.mutate()} />}
        </ForEditors>
      }
    >
      <DataTable
        label={outcome.name}
        columns={["Study", ...columns.map(([, heading]) => heading), ""]}
        className="numbers"
      >
        {studies.map((study) => (
          <tr key={study.record}>
            <th scope="row" title={study.title}>
              {study.label}
              {!study.has_full_text && <p className="hint">No full text</p>}
            </th>
            {columns.map(([field, heading]) => (
              <td key={field}>
                <Cell review={review} outcome={outcome} study={study} field={field} heading={heading} />
              </td>
            ))}
            <td>
              <ForEditors>
                <Extract review={review} outcome={outcome} study={study} />
              </ForEditors>
            </td>
          </tr>
        ))}
      </DataTable>
    </Section>
  );
}

function Extract({ review, outcome, study }: Props & { study: StudyView }) {
  const extract = useAction(() =>
    extractNumbers(review, { record: study.record, outcome: outcome.id }).then(showWarnings),
  );
  return (
    <Button kind="quiet" icon={Sparkles} busy={extract.isPending} onClick={() => extract.mutate()}>
      Extract<span className="unseen"> from {study.label}</span>
    </Button>
  );
}

function Cell({
  review,
  outcome,
  study,
  field,
  heading,
}: Props & { study: StudyView; field: TrialField; heading: string }) {
  const [isOpen, setOpen] = useState(false);
  const mayEdit = useMayEdit();
  const number = study.numbers[outcome.id]?.[field];
  const save = async (value: Values) => {
    const body = { record: study.record, outcome: outcome.id, field, revision: study.revision };
    await setNumber(review, { ...body, value: value("value") === "" ? null : Number(value("value")) });
    setOpen(false);
  };
  const name = `${study.label}, ${heading}`;
  return (
    <>
      <button type="button" className="number" disabled={!number && !mayEdit} onClick={() => setOpen(true)}>
        <span className="unseen">{name}: </span>
        {number ? (
          <span className="strong">{number.value}</span>
        ) : (
          <span className="muted">{mayEdit ? "Enter" : "None"}</span>
        )}
        {number && <VerdictMark verdict={number.verdict} word={number.confirmed_by ? "Confirmed" : undefined} />}
      </button>
      {isOpen && (
        <Dialog title={name} onClose={() => setOpen(false)}>
          <NumberEvidence study={study} number={number} />
          {mayEdit && (
            <Form inline submit="Confirm" onSubmit={save}>
              <Input
                key={number?.value}
                label="Value, or empty to clear it"
                name="value"
                type="number"
                step="any"
                defaultValue={number?.value}
              />
            </Form>
          )}
        </Dialog>
      )}
    </>
  );
}

export function NumberEvidence({
  study,
  number,
}: {
  study: StudyView;
  number: StudyView["numbers"][string][TrialField];
}) {
  if (!number) return <p className="hint">A number that you enter is looked for in the study’s text, and checked.</p>;
  return (
    <div className="stack">
      <p>
        <VerdictMark verdict={number.verdict} /> {number.reason}{" "}
        {number.confirmed_by && `Confirmed by ${number.confirmed_by}.`}
      </p>
      <Quotes study={study} quotes={number.quotes} />
    </div>
  );
}
