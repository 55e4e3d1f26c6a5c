// The parts of a systematic review that account for its method.

import { useState } from "react";
import { Link, useLocation } from "wouter";
import type { Dials, Plan, Review, Run } from "../../api/types";
import { useAction } from "../../lib/action";
import { counted, date, humanised } from "../../lib/format";
import { useHolder, useMayEdit } from "../../lib/session";
import { ProposalNote } from "../../reviews/RecordText";
import { createReview } from "../../reviews/queries";
import { useShowRun } from "../../run/control";
import { Address } from "../../ui/Address";
import { Button } from "../../ui/Button";
import { Form, Input, Options, type Values } from "../../ui/Form";
import { DataTable } from "../../ui/Page";
import { overruleRun } from "../queries";

const RECORDS_AT_ONCE = 30;
const FATES = [
  "included",
  "excluded_on_full_text",
  "not_retrieved",
  "awaiting_full_text",
  "undecided",
  "excluded_on_abstract",
  "duplicate",
];

export function Protocol({ plan, dials }: { plan: Plan; dials: Dials }) {
  const lines = {
    Include: plan.include?.join("; "),
    Exclude: plan.exclude?.join("; "),
    Dates: dials.recency,
    "Source quality": dials.quality,
  };
  return (
    <dl className="facts">
      {Object.entries(lines).map(
        ([name, text]) =>
          text && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{text}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function SearchLog({ review }: { review: Review }) {
  return (
    <>
      <p className="remark">
        Searched on {date(review.searched_at)}.
        {review.searches.some(({ is_whole }) => !is_whole) && " Each search takes a database’s best hits, not all."}
      </p>
      <DataTable label="Search log" columns={["Database", "Query", "Records"]}>
        {review.searches.map(({ database, query, records, failure }, index) => (
          <tr key={index}>
            <td>{database}</td>
            <td>{query ?? "Imported"}</td>
            <td>{failure ? `Failed: ${failure}` : records}</td>
          </tr>
        ))}
      </DataTable>
    </>
  );
}

/** Every record's fate. A person may decide any, which makes a new run, or go on in a shared review. */
export function Decisions({ run, review }: { run: Run; review: Review }) {
  const show = useShowRun();
  const [, navigate] = useLocation();
  const [holder, mayEdit] = [useHolder(), useMayEdit() && !review.stored_as];
  const [shown, setShown] = useState(RECORDS_AT_ONCE);
  const [choices, setChoices] = useState<Record<string, string>>({});
  const records = review.records.toSorted((a, b) => FATES.indexOf(a.fate) - FATES.indexOf(b.fate));
  const chosen = (choice: string) => Object.keys(choices).filter((id) => choices[id] === choice);
  const [include, exclude] = [chosen("include"), chosen("exclude")];
  const overrule = (value: Values) => overruleRun(run.id, { include, exclude, reason: value("reason") }).then(show);
  const accept = useAction(() => overruleRun(run.id, { accept: true }).then(show));
  const share = useAction(() =>
    createReview({ question: run.question, run: run.id }, holder?.id).then(({ id }) => navigate(`/reviews/${id}`)),
  );
  const proposed = records.filter(({ fate, proposal }) => fate === "undecided" && proposal).length;
  return (
    <>
      {review.stored_as && (
        <p className="remark">
          These were decided in <Link href={`/reviews/${review.stored_as}`}>a shared review</Link>.
        </p>
      )}
      {mayEdit && (
        <div className="row">
          <Button busy={share.isPending} onClick={() => share.mutate()}>
            Screen these records in a review
          </Button>
          {proposed > 0 && (
            <Button kind="quiet" busy={accept.isPending} onClick={() => accept.mutate()}>
              Accept {counted(proposed, "proposal")}
            </Button>
          )}
        </div>
      )}
      <DataTable label="Screening decisions" columns={["Record", "Decision", ...(mayEdit ? ["Yours"] : [])]}>
        {records.slice(0, shown).map(({ id, title, url, fate, reason, decided_by, proposal }) => (
          <tr key={id}>
            <td>
              <Address url={url}>{title}</Address>
            </td>
            <td>
              <span className="strong">{humanised(fate)}</span>
              {fate === "undecided" ? proposal && <ProposalNote proposal={proposal} /> : ` by a ${decided_by}`}
              <p className="hint">{reason}</p>
            </td>
            {mayEdit && (
              <td>
                <select
                  className="fit"
                  aria-label={`Decide ${title}`}
                  value={choices[id] ?? ""}
                  onChange={({ target }) => setChoices({ ...choices, [id]: target.value })}
                >
                  <Options choices={{ "": "As it is", include: "Include", exclude: "Exclude" }} />
                </select>
              </td>
            )}
          </tr>
        ))}
      </DataTable>
      {shown < records.length && (
        <Button className="more" onClick={() => setShown(shown + 10 * RECORDS_AT_ONCE)}>
          Show more of the {records.length} records
        </Button>
      )}
      {include.length + exclude.length > 0 && (
        <Form inline submit={`Apply ${counted(include.length + exclude.length, "decision")}`} onSubmit={overrule}>
          <Input label="Reason, as the new report will give it" name="reason" required />
        </Form>
      )}
    </>
  );
}
