import { useQuery } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import type { ReviewView, StudyView, TrialOutcome } from "../api/types";
import { useAction } from "../lib/action";
import { keysOf } from "../lib/vocabulary";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ForEditors } from "../ui/Editing";
import { Options } from "../ui/Form";
import { ErrorText, Notice } from "../ui/Notice";
import { Section } from "../ui/Page";
import { Plot } from "../ui/Plot";
import { Prisma } from "../ui/Prisma";
import { Loaded } from "../ui/States";
import { DOMAINS, DomainEvidence } from "./Bias";
import { NumberEvidence } from "./Numbers";
import { resultsQuery, studiesQuery, updateReview, writeReport } from "./queries";
import { MEASURES, columnsOf, isBinary } from "./studies";

export function Results({ review }: { review: ReviewView }) {
  const [, navigate] = useLocation();
  const results = useQuery(resultsQuery(review.id));
  const studies = useQuery(studiesQuery(review.id)).data?.studies;
  const [shown, setShown] = useState<{ title: string; quotes: ReactNode }>();
  const report = useAction(() => writeReport(review.id, {}).then(({ id }) => navigate(`/runs/${id}`)));
  const opener = (quotesOf: (study: StudyView) => ReactNode) => (row: { study: string | null }) => {
    const study = studies?.find(({ record }) => record === row.study);
    return study && (() => setShown({ title: study.label, quotes: quotesOf(study) }));
  };
  const numbersOf = (outcome: TrialOutcome) => (study: StudyView) =>
    columnsOf(outcome).map(([field, heading]) => (
      <section key={field} className="stack">
        <h3>
          {heading}: {study.numbers[outcome.id]?.[field]?.value}
        </h3>
        <NumberEvidence study={study} number={study.numbers[outcome.id]?.[field]} />
      </section>
    ));
  const biasOf = (study: StudyView) =>
    keysOf(DOMAINS).map((one) => <DomainEvidence key={one} study={study} domain={one} />);
  return (
    <>
      <div className="row">
        <ForEditors>
          <Button kind="primary" icon={FileText} busy={report.isPending} onClick={() => report.mutate()}>
            Write the report
          </Button>
        </ForEditors>
        {review.report && <Link href={`/runs/${review.report}`}>Open the last report</Link>}
        <span className="hint">A report is the review as it stands, and exports as PDF, Word or HTML.</span>
      </div>
      <Loaded query={results}>
        {({ syntheses, traffic_lights }) => (
          <>
            {syntheses.map(({ outcome, error, remarks, figures }) => (
              <Section
                key={outcome.id}
                title={outcome.name}
                lead={remarks.join(" ")}
                actions={<Measure review={review.id} outcome={outcome} />}
              >
                {error && (
                  <Notice tone="warn">
                    <ErrorText error={error} />
                  </Notice>
                )}
                {figures.map((figure) => (
                  <Plot key={figure.caption} figure={figure} opener={opener(numbersOf(outcome))} />
                ))}
              </Section>
            ))}
            {traffic_lights && (
              <Section title="Risk of bias">
                <Plot figure={traffic_lights} opener={opener(biasOf)} />
              </Section>
            )}
          </>
        )}
      </Loaded>
      <Section title="PRISMA flow">
        <Prisma stages={review.stages} />
      </Section>
      {shown && (
        <Dialog title={shown.title} onClose={() => setShown(undefined)}>
          {shown.quotes}
        </Dialog>
      )}
    </>
  );
}

function Measure({ review, outcome: { id, name, measure } }: { review: string; outcome: TrialOutcome }) {
  const change = useAction((to: TrialOutcome["measure"]) => updateReview(review, { set_measure: [id, to] }));
  const choices = Object.entries(MEASURES).filter(([other]) => isBinary(other) === isBinary(measure));
  return (
    <ForEditors>
      <select
        className="fit"
        aria-label={`Measure of ${name}`}
        value={measure}
        onChange={({ target }) => change.mutate(target.value as TrialOutcome["measure"])}
      >
        <Options choices={Object.fromEntries(choices)} />
      </select>
    </ForEditors>
  );
}
