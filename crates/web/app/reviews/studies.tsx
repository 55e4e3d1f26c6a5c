// What the screens on a review's included studies share.

import { useQuery } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import type { Citation, ReviewView, StudyView, TrialField, TrialOutcome } from "../api/types";
import { Quoted } from "../quotes/Quoted";
import { Empty, Loaded } from "../ui/States";
import { studiesQuery } from "./queries";

export const MEASURES = {
  rr: "Risk ratio",
  or: "Odds ratio",
  rd: "Risk difference",
  md: "Mean difference",
  smd: "Hedges’ g",
};

export const isBinary = (measure: string) => !measure.endsWith("md");

/** The numbers that an outcome needs, each with its heading. */
export function columnsOf(outcome: TrialOutcome): [TrialField, string][] {
  const quantities = isBinary(outcome.measure) ? (["events", "total"] as const) : (["mean", "sd", "total"] as const);
  return (["treated", "control"] as const).flatMap((arm) =>
    quantities.map((one): [TrialField, string] => [`${one}_${arm}`, `${outcome[arm]}: ${one === "sd" ? "SD" : one}`]),
  );
}

export function Studies({ review, children }: { review: ReviewView; children: (studies: StudyView[]) => ReactNode }) {
  return (
    <Loaded query={useQuery(studiesQuery(review.id))}>
      {({ studies }) =>
        studies.length > 0 ? (
          children(studies)
        ) : (
          <Empty icon={FlaskConical} title="No study is included yet">
            A study comes here once it has been included on its abstract and on its full text.
          </Empty>
        )
      }
    </Loaded>
  );
}

export function Quotes({ study: { text, label }, quotes }: { study: StudyView; quotes: Citation[] }) {
  return quotes.map(
    (quote) => text && <Quoted key={quote.start} quote={{ ...quote, sha256: text, title: label, url: "" }} />,
  );
}
