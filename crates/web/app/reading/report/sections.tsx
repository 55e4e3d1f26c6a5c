// What a report shows, and in what order. It follows the exports, but an audit keeps its report's own order.

import type { ReactNode } from "react";
import type { Finding, ManuscriptLine, Run } from "../../api/types";
import { chunked } from "../../lib/lists";
import { Coded } from "../../ui/Notice";
import { Disagreements } from "./Disagreements";
import { FindingBody } from "./FindingBody";
import { Manuscript } from "./Manuscript";
import { Notes } from "./Notes";
import { Prisma } from "./Prisma";
import { Decisions, Protocol, SearchLog } from "./Review";
import { References } from "./References";

export interface ReportSection {
  id: string;
  heading: string;
  level: number;
  body: ReactNode;
  /** It follows the findings, and is none of them. */
  isApparatus?: boolean;
  finding?: Finding;
}

export function sectionsOf(run: Run, cited: Map<string, number>, lines: ManuscriptLine[]): ReportSection[] {
  const { review, plan } = run;
  const assumptions = run.clarifications.map(({ question, answer, assumption }) =>
    answer ? `${question} ${answer}` : assumption,
  );
  const apparatus: [id: string, heading: string, body: ReactNode][] = [
    ["searches", "Searches", run.claims.length === 0 && list(run.queries)],
    ["uncited", "Facts without a citation", lines.length === 0 && list(run.uncited)],
    ["disagreements", "Where sources disagree", run.disagreements.length > 0 && <Disagreements />],
    ["open", "Open questions", run.claims.length > 0 && list(run.open_questions)],
    ["assumptions", "Assumptions", list(assumptions)],
    ["protocol", "Protocol", review && plan && <Protocol plan={plan} dials={run.dials} />],
    ["log", "Search log", review && <SearchLog review={review} />],
    ["prisma", "PRISMA 2020 flow", review && <Prisma review={review} />],
    [
      "decisions",
      "Screening decisions",
      review && review.records.length > 0 && <Decisions run={run.id} review={review} />,
    ],
    ["sources", "Sources", cited.size > 0 && <References />],
    ["notes", "Notes", <Notes />],
  ];
  return [
    ...(lines.length > 0 ? markedUp(run, lines) : findingsOf(run)),
    ...apparatus
      .filter(([, , body]) => Boolean(body))
      .map(([id, heading, body]) => ({ id, heading, level: 1, body, isApparatus: true })),
  ];
}

const findingsOf = (run: Run): ReportSection[] =>
  run.findings.map((finding, index) => ({
    id: finding.id,
    heading: finding.heading,
    level: finding.level,
    finding,
    body: <FindingBody finding={finding} isFirst={index === 0} />,
  }));

const markedUp = (run: Run, lines: ManuscriptLine[]): ReportSection[] =>
  chunked(lines, ({ heading }) => heading).map((part, index) => {
    const claim = part.find((line) => line.claim)?.claim ?? "";
    return {
      id: `part-${index + 1}`,
      heading: part[0].heading || "Report",
      level: 1,
      finding: run.findings.find(({ claims }) => claims.includes(claim)),
      body: <Manuscript lines={part} />,
    };
  });

const list = (lines: string[]) =>
  lines.length > 0 && (
    <ul className="points">
      {lines.map((line, index) => (
        <li key={index} dir="auto">
          <Coded text={line} />
        </li>
      ))}
    </ul>
  );

export function goToSection(id: string) {
  const section = document.getElementById(id);
  section?.scrollIntoView();
  section?.focus({ preventScroll: true });
}
