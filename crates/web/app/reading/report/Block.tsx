import type { ReportBlock } from "../../api/types";
import { Coded } from "../../ui/Notice";
import { Plot } from "../../ui/Plot";
import { Prisma } from "../../ui/Prisma";
import { RulingMark } from "../../ui/Verdict";
import { useRoom } from "../room";
import { directionOf } from "../wording";
import { Disagreements } from "./Disagreements";
import { BarChart, Matrix, Timeline } from "./Figures";
import { Notes } from "./Notes";
import { References } from "./References";
import { Decisions, Protocol, SearchLog } from "./Review";
import { CodeClaim, Sentences } from "./Sentence";

/** One block of the report's tree. `heading` is that of its section. */
export function Block({ block, heading }: { block: ReportBlock; heading: string }) {
  const { run, claims, translated, select } = useRoom();
  const direction = (ids: string[]) => directionOf(ids.map((id) => claims.get(id)?.text).join(""));
  switch (block.type) {
    case "paragraph":
    case "audited":
      return (
        <p className="prose" dir={direction(block.claims)}>
          <Sentences ids={block.claims} />
        </p>
      );
    case "list": {
      const List = block.style === "numbers" ? "ol" : "ul";
      return (
        <List className="prose points" data-style={block.style}>
          {block.items.map((ids, index) => (
            <li key={index} dir={direction(ids)}>
              <Sentences ids={ids} />
            </li>
          ))}
        </List>
      );
    }
    case "table":
      return <Matrix label={heading} table={block.table} />;
    case "timeline":
      return <Timeline table={block.table} />;
    case "code":
      return <CodeClaim id={block.claim} language={block.language} />;
    case "chart":
      return <BarChart chart={block.chart} />;
    case "figure": {
      const opener = ({ claims: [first] }: { claims: string[] }) =>
        first ? () => select(claims.get(first)) : undefined;
      return <Plot figure={block.figure} opener={opener} />;
    }
    case "remark":
      return (
        <p className="remark">
          {block.ruling && <RulingMark ruling={block.ruling} word={translated(`ruling.${block.ruling}`)} />}{" "}
          {block.text}
        </p>
      );
    case "texts":
      return <Texts texts={block.texts} />;
    case "queries":
      return <Texts texts={block.queries} />;
    case "disagreements":
      return <Disagreements />;
    case "protocol":
      return run.plan && <Protocol plan={run.plan} dials={run.dials} />;
    case "search_log":
      return run.review && <SearchLog review={run.review} />;
    case "flow":
      return <Prisma stages={block.stages} translated={translated} />;
    case "screening":
      return run.review && <Decisions run={run} review={run.review} />;
    case "references":
      return <References />;
    case "notes":
      return <Notes notes={block.notes} />;
    // An audit is shown from its lines, which also say what each sentence cites.
    case "manuscript":
      return null;
    // The panel beside the report shows these.
    case "unread":
    case "inferences":
    case "evidence":
      return null;
  }
}

function Texts({ texts }: { texts: string[] }) {
  return (
    <ul className="points">
      {texts.map((text, index) => (
        <li key={index} dir="auto">
          <Coded text={text} />
        </li>
      ))}
    </ul>
  );
}
