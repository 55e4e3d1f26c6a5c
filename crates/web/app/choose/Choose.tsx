import "./choose.css";
import { useQuery } from "@tanstack/react-query";
import { ArrowLeft } from "lucide-react";
import { Link, Redirect, useLocation } from "wouter";
import { statusQuery } from "../ask/queries";
import { methodsQuery } from "../history/queries";
import { useDraft, useDraftInHistory } from "../lib/draft";
import { counted, dotted } from "../lib/format";
import { useQueryString } from "../lib/hooks";
import { Attachments } from "../ui/Attachments";
import { Button } from "../ui/Button";
import { ForEditors } from "../ui/Editing";
import { Checkbox, Form, Select, TextArea, type Values } from "../ui/Form";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Loaded, Loading } from "../ui/States";
import { DialFields } from "./DialFields";
import { useDraftFields } from "./fields";
import { MethodCard } from "./MethodCard";
import { OptionFields } from "./OptionFields";
import { createRun, statsQuery, suggestionQuery } from "./queries";
import { changedDials, runOptions, takesLength } from "./request";

export default function Choose() {
  const [parameters, change] = useQueryString();
  const [, setDraft] = useDraft();
  const question = parameters.get("q") ?? "";
  if (!question) return <Redirect to="/" replace />;
  return (
    <Page
      wide
      title={question}
      eyebrow={
        <Link href="/" onClick={() => setDraft((draft) => ({ ...draft, question }))}>
          <ArrowLeft /> Edit the question
        </Link>
      }
    >
      <ForEditors to="start research">
        <Choices question={question} chosen={parameters.get("method")} onChoose={(method) => change({ method })} />
      </ForEditors>
    </Page>
  );
}

const LENGTHS = {
  "": "The methodology’s own",
  1000: "Short: about 1,000 words",
  2500: "Full: about 2,500 words",
  5000: "Long: about 5,000 words",
};

function Choices({
  question,
  chosen,
  onChoose,
}: {
  question: string;
  chosen: string | null;
  onChoose: (id: string) => void;
}) {
  const [, navigate] = useLocation();
  const [draft, setDraft] = useDraft();
  const { records = [], changes = {} } = draft;
  const leaveDraft = useDraftInHistory();
  const { field, checkbox } = useDraftFields();
  const catalogue = useQuery(methodsQuery);
  const stats = useQuery(statsQuery);
  const suggestion = useQuery(suggestionQuery(question));
  const hasModel = useQuery(statusQuery).data?.slots.find((slot) => slot.name === "model")?.available ?? true;

  const methods = catalogue.data?.methods ?? [];
  const own = [...draft.files.map(({ name }) => name), ...draft.collections];
  const suggested = own.length > 0 && !suggestion.data?.because.length ? "corpus-interrogation" : suggestion.data?.id;
  const method = methods.find(({ id }) => id === (chosen ?? suggested)) ?? methods[0];
  if (!method || suggestion.isPending) return <Loaded query={catalogue}>{() => <Loading />}</Loaded>;
  const dials = own.length > 0 ? { ...method.dials, sources: ["library" as const] } : method.dials;
  const format = changes.format ?? dials.format;

  const start = async (value: Values) => {
    const body = {
      question,
      method: method.id,
      dials: changedDials(dials, value),
      options: runOptions(value),
      documents: draft.files.map(({ file }) => file),
      collections: draft.collections,
      records: dials.format === "review" ? records.map(({ file }) => file) : [],
      criteria: value("criteria") || null,
      each: value("each") !== "",
      model: value("model") || null,
      words: Number(value("words")) || null,
    };
    const run = await createRun(body);
    leaveDraft(question, run.id);
    navigate(`/runs/${run.id}`);
  };

  const changed = Object.keys(changes).length;
  const summary = (
    <p className="grow muted">
      <span className="strong">{method.name}</span>
      {own.length > 0 && <span className="clip">{dotted(...own)}</span>}
    </p>
  );
  return (
    <div className="long-form">
      <Form submit="Plan the research" onSubmit={start} aside={summary}>
        {[suggestion.error, stats.error, ...(catalogue.data?.problems ?? [])].map((error, index) => (
          <ErrorNotice key={index} error={error} />
        ))}
        <fieldset className="methods">
          <legend>How should it be researched?</legend>
          {methods.map((card) => (
            <MethodCard
              key={card.id}
              method={card}
              typical={stats.data?.typical[card.id]}
              hasModel={hasModel}
              isSuggested={card.id === suggested}
              isChosen={card === method}
              onChoose={() => onChoose(card.id)}
            />
          ))}
        </fieldset>
        <dl className="caveats">
          <div>
            <dt>Not for</dt>
            <dd>{method.not_for}</dd>
          </div>
          {!hasModel && (
            <div>
              <dt>No chat model is set up</dt>
              <dd>The report will be in the sources’ own words. {method.with_model}</dd>
            </div>
          )}
        </dl>
        {dials.format === "review" && (
          <>
            <TextArea
              label="Criteria"
              {...field("criteria")}
              hint="Optional. A line for each, and say which exclude."
            />
            <Checkbox {...checkbox("whole_searches", false)} label="Take every hit of each search, not only the best" />
            <Attachments
              label="Import records"
              hint="RIS, BibTeX, CSV or JSON Lines, exported from a database."
              multiple
              files={records}
              onChange={(change) => setDraft((now) => ({ ...now, records: change(now.records ?? []) }))}
            />
          </>
        )}
        {takesLength(format, hasModel) && (
          <Select
            label="Length"
            {...field("words")}
            choices={LENGTHS}
            hint={
              format === "matrix" ? "Of the advice that goes with the table." : "A report is never padded to reach it."
            }
          />
        )}
        {dials.format === "answer" && (
          <Checkbox {...checkbox("each", false)} label="Ask each document in turn, and make a table" />
        )}
        <div>
          <details className="fold">
            <summary>
              Dials <span className="hint">depth, sources, checking, budget</span>
            </summary>
            <DialFields dials={dials} />
          </details>
          <details className="fold">
            <summary>Providers, domains and languages</summary>
            <OptionFields />
          </details>
          {changed > 0 && (
            <p className="row">
              <span className="hint">{counted(changed, "setting")} changed, whichever methodology you choose.</span>
              <Button kind="quiet" onClick={() => setDraft({ ...draft, changes: {} })}>
                Reset
              </Button>
            </p>
          )}
        </div>
      </Form>
    </div>
  );
}
