import type { Dials } from "../api/types";
import { keysOf } from "../lib/vocabulary";
import { Checkbox, Input, Select } from "../ui/Form";
import { useDraftFields } from "./fields";
import { SOURCES } from "./request";

const FORMATS: Record<Dials["format"], string> = {
  memo: "Memo",
  executive: "Executive report",
  survey: "Survey",
  review: "Systematic review",
  "fact-check": "Fact-check",
  perspectives: "Perspectives",
  matrix: "Matrix",
  answer: "Answer from documents",
};

const range = (least: number, most: number) =>
  Array.from({ length: most - least + 1 }, (_, step) => String(least + step));

/** The twelve dials, each named as the API names it. */
export function DialFields({ dials }: { dials: Dials }) {
  const { field, checkbox } = useDraftFields();
  const dial = (name: Exclude<keyof Dials, "budget" | "sources">) => field(name, dials[name]);
  const limit = (name: keyof Dials["budget"]) => ({
    ...field(`budget.${name}`, dials.budget[name] ?? ""),
    type: "number",
    min: 0,
    placeholder: "No limit",
  });
  return (
    <div className="fields">
      <Select label="Depth" hint="Rounds of search and reflection." choices={range(1, 5)} {...dial("depth")} />
      <Select label="Breadth" hint="Sub-questions under each question." choices={range(1, 8)} {...dial("breadth")} />
      <Select
        label="Perspectives"
        hint="Viewpoints that search for themselves."
        choices={range(0, 6)}
        {...dial("perspectives")}
      />
      <Select
        label="Corroboration"
        hint="Independent sources for a key claim."
        choices={range(1, 3)}
        {...dial("corroboration")}
      />
      <fieldset className="field">
        <legend>Sources</legend>
        <div className="row">
          {keysOf(SOURCES).map((source) => (
            <Checkbox
              key={source}
              label={SOURCES[source]}
              {...checkbox(`sources.${source}`, dials.sources.includes(source))}
            />
          ))}
        </div>
      </fieldset>
      <Input
        label="Recency"
        hint={
          <>
            <code>any</code>, or <code>2024-01-01..2025-06-30</code>
          </>
        }
        {...dial("recency")}
      />
      <Select
        label="Quality"
        hint="The least that a source must be."
        choices={{ any: "Any", reputable: "Reputable", "peer-reviewed": "Peer-reviewed" }}
        {...dial("quality")}
      />
      <Select
        label="Counter-evidence"
        hint="How hard to look for the other side."
        choices={{ off: "Off", seek: "Seek it", adversarial: "Against each key claim" }}
        {...dial("counter_evidence")}
      />
      <Select
        label="Verification"
        hint="How far each claim is checked."
        choices={{ anchor: "Quotes and figures only", entail: "Meaning too", full: "A judge sees every claim" }}
        {...dial("verification")}
      />
      <Select label="Format" hint="The procedure, and what it makes." choices={FORMATS} {...dial("format")} />
      <Select
        label="Oversight"
        hint="What waits for your approval."
        choices={{ auto: "Nothing", plan: "The plan", round: "The plan and each round" }}
        {...dial("oversight")}
      />
      <fieldset className="fields span">
        <legend className="unseen">Budget</legend>
        <Input label="Budget in seconds" {...limit("seconds")} />
        <Input label="Budget in tokens" {...limit("tokens")} />
        <Input label="Budget in pages" {...limit("pages")} />
        <Input label="Budget in dollars" step="any" {...limit("money")} />
      </fieldset>
    </div>
  );
}
