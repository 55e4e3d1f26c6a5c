import { TextSearch } from "lucide-react";
import type { Domain, ReviewView, Risk, StudyView } from "../api/types";
import { useAction } from "../lib/action";
import { keysOf } from "../lib/vocabulary";
import { Button } from "../ui/Button";
import { ForEditors } from "../ui/Editing";
import { Form, Input, Select, type Values } from "../ui/Form";
import { showWarnings } from "./Imports";
import { appraise, judgeBias } from "./queries";
import { Quotes, Studies } from "./studies";

export const DOMAINS: Record<Domain, string> = {
  randomisation: "Randomisation process",
  deviations: "Deviations from intended interventions",
  missing_data: "Missing outcome data",
  measurement: "Measurement of the outcome",
  selection: "Selection of the reported result",
};
const RISKS: Record<Risk, string> = { low: "Low risk", some_concerns: "Some concerns", high: "High risk" };
const TONES: Record<Risk, string> = { low: "good", some_concerns: "warn", high: "bad" };

export function Bias({ review }: { review: ReviewView }) {
  return (
    <Studies review={review}>
      {(studies) => (
        <div>
          {studies.map((study, index) => (
            <Study key={study.record} review={review.id} study={study} isOpen={index === 0} />
          ))}
        </div>
      )}
    </Studies>
  );
}

function Study({ review, study, isOpen }: { review: string; study: StudyView; isOpen: boolean }) {
  const find = useAction(() => appraise(review, { record: study.record }).then(showWarnings));
  const judge = (domain: Domain) => (value: Values) => {
    const risk = keysOf(RISKS).find((name) => name === value("risk")) ?? null;
    return judgeBias(review, { record: study.record, domain, risk, reason: value("reason"), revision: study.revision });
  };
  return (
    <details className="fold" open={isOpen}>
      <summary>
        {study.label}{" "}
        <span className="hint">{keysOf(DOMAINS).filter((one) => study.bias[one]?.judged).length} of 5 judged</span>
      </summary>
      <div className="review-stage">
        <ForEditors>
          <div className="row">
            <Button icon={TextSearch} busy={find.isPending} onClick={() => find.mutate()}>
              Find the quotes
            </Button>
            <span className="hint">A model, if there is one, also proposes a judgement.</span>
          </div>
        </ForEditors>
        {keysOf(DOMAINS).map((domain) => {
          const { judged, reason } = study.bias[domain] ?? {};
          return (
            <section key={domain} className="stack" aria-label={`${study.label}: ${DOMAINS[domain]}`}>
              <DomainEvidence study={study} domain={domain} />
              <ForEditors>
                <Form key={`${judged} ${reason}`} inline kind="plain" submit="Save" onSubmit={judge(domain)}>
                  <Select
                    label="Judgement"
                    name="risk"
                    choices={{ "": "Not judged", ...RISKS }}
                    defaultValue={judged ?? ""}
                  />
                  <Input label="Reason" name="reason" defaultValue={reason} />
                </Form>
              </ForEditors>
            </section>
          );
        })}
      </div>
    </details>
  );
}

export function DomainEvidence({ study, domain }: { study: StudyView; domain: Domain }) {
  const { judged, judged_by, reason, proposed, quotes = [] } = study.bias[domain] ?? {};
  return (
    <>
      <h3>
        {DOMAINS[domain]} {judged && <span className={`tag ${TONES[judged]}`}>{RISKS[judged]}</span>}
      </h3>
      {judged && (
        <p className="hint">
          Judged by {judged_by}. {reason}
        </p>
      )}
      {proposed && <p className="hint">A model proposes: {RISKS[proposed].toLowerCase()}.</p>}
      <Quotes study={study} quotes={quotes} />
    </>
  );
}
