import type { Cell, Ruling, Table } from "../../api/types";
import { DataTable } from "../../ui/Page";
import { RULINGS, RulingMark } from "../../ui/Verdict";
import { Sentences } from "./Sentence";

export function Matrix({ label, table: { columns, rows } }: { label: string; table: Table }) {
  return (
    <DataTable label={label} columns={columns} className="matrix">
      {rows.map((cells, row) => (
        <tr key={row}>
          {cells.map((cell, column) => {
            const content = <Content cell={cell} column={columns[column]} />;
            return column === 0 ? (
              <th key={column} scope="row" dir="auto">
                {content}
              </th>
            ) : (
              <td key={column} dir="auto" data-cell={cell.type} data-column={columns[column]}>
                {content}
              </td>
            );
          })}
        </tr>
      ))}
    </DataTable>
  );
}

export function Timeline({ table }: { table: Table }) {
  return (
    <ol className="timeline">
      {table.rows.map((cells, row) => (
        <li key={row}>
          {cells.map((cell, column) => (
            <span key={column} dir="auto">
              <Content cell={cell} />
            </span>
          ))}
        </li>
      ))}
    </ol>
  );
}

function Content({ cell, column }: { cell: Cell; column?: string }) {
  if (cell.type === "claims") return <Sentences ids={cell.claims} />;
  if (cell.type === "not_found") return <em className="muted">Not found</em>;
  return column === "Ruling" && Object.hasOwn(RULINGS, cell.text) ? (
    <RulingMark ruling={cell.text as Ruling} />
  ) : (
    cell.text
  );
}
