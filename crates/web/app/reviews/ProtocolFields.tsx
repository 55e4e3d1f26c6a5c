import type { ReviewView } from "../api/types";
import { Input, Select, TextArea, type Values } from "../ui/Form";

const REVIEWERS = { 1: "One person decides each record", 2: "Two decide each record, blind to each other" };

const listed = (heading: string, lines: string[]) => (lines.length > 0 ? [heading, ...lines] : []);

export const fieldsOf = ({ question, criteria, reviewers }: ReviewView) => ({
  question,
  criteria: [...listed("Include:", criteria.include), ...listed("Exclude:", criteria.exclude)].join("\n"),
  reviewers: String(reviewers),
});

export const typed = (value: Values) => ({
  question: value("question"),
  criteria: value("criteria"),
  reviewers: value("reviewers"),
});

export function ProtocolFields({ question, criteria, reviewers }: Partial<ReturnType<typeof typed>>) {
  return (
    <>
      <Input label="The review’s question" name="question" defaultValue={question} required />
      <TextArea
        label="Criteria"
        name="criteria"
        rows={5}
        defaultValue={criteria}
        hint="Optional. A line for each, under “Include:” and “Exclude:”. They become the reasons for excluding."
      />
      <Select label="Reviewers" name="reviewers" defaultValue={reviewers} choices={REVIEWERS} />
    </>
  );
}
