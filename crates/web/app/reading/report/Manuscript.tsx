import type { ManuscriptLine } from "../../api/types";
import { chunked } from "../../lib/lists";
import { useRoom } from "../room";
import { Sentence } from "./Sentence";

/** Part of an audited report as it was written, with each sentence marked by what became of it. */
export function Manuscript({ lines }: { lines: ManuscriptLine[] }) {
  return chunked(lines, ({ paragraph }) => paragraph).map((paragraph, number) => (
    <p key={number} className="prose" dir="auto">
      {paragraph.map((line, index) => (
        <Line key={index} line={line} />
      ))}
    </p>
  ));
}

function Line({ line }: { line: ManuscriptLine }) {
  const claim = useRoom().claims.get(line.claim ?? "");
  if (claim) return <Sentence claim={claim} />;
  if (!line.is_uncited) return <span className="muted">{line.text} </span>;
  return (
    <>
      <span className="uncited">{line.text}</span> <span className="tag warn">No citation</span>{" "}
    </>
  );
}
