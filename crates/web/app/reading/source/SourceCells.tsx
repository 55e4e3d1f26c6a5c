import { useMemo } from "react";
import type { Citation, Claim, Run, SourceText } from "../../api/types";
import { dotted } from "../../lib/format";
import { useRoom } from "../room";
import { citedCells } from "./cells";

/** The row and column in which a claim stands, if it is a cell of one of the report's tables. */
function labelsOf({ findings }: Run, { id }: Claim): string {
  for (const { columns, rows } of findings.flatMap(({ table }) => table ?? [])) {
    for (const cells of rows) {
      const column = cells.findIndex((cell) => cell.type === "claims" && cell.claims.includes(id));
      const [label] = cells;
      if (column >= 0) return `${label?.type === "label" ? label.text : ""} ${columns[column] ?? ""}`;
    }
  }
  return "";
}

/** Where a quote is a table's row, the very cells of it that the claim rests on, each with its row and column. */
export function SourceCells({ stored, claim, citation }: { stored: SourceText; claim: Claim; citation: Citation }) {
  const { run } = useRoom();
  const cells = useMemo(
    () => citedCells(stored, citation, claim, labelsOf(run, claim)),
    [stored, citation, claim, run],
  );
  if (cells.length === 0) return null;
  return (
    <div className="source-cells" role="group" aria-label="Source cells" tabIndex={0}>
      <p className="label">In the source’s table</p>
      <dl>
        {cells.map(({ row, column, text }, index) => (
          <div key={index}>
            <dt className="hint" dir="auto">
              {dotted(row, column)}
            </dt>
            <dd dir="auto">{text}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
