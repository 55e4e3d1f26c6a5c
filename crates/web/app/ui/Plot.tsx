import type { Figure } from "../api/types";
import { DataTable } from "./Page";

type Row = Figure["rows"][number];

/** The server gives lengths in points. */
const PIXELS_A_POINT = 1.45;

/** A plot that the server has worked out. `opener` gives what a click on a study's row does, if anything. */
export function Plot({ figure, opener }: { figure: Figure; opener: (row: Row) => (() => void) | undefined }) {
  const { caption, columns, rows } = figure;
  const label = (row: Row) => {
    const open = opener(row);
    return open ? (
      <button type="button" title="Show its quotes" onClick={open}>
        {row.label}
      </button>
    ) : (
      row.label
    );
  };
  return (
    <figure className="plot">
      {columns.length === 0 ? (
        rows.map((row, index) => <Drawing key={index} drawing={row.drawing} label={caption} />)
      ) : (
        <DataTable label={caption} columns={columns}>
          {rows.map((row, index) => (
            <tr key={index}>
              {row.label ? <th scope="row">{label(row)}</th> : <td />}
              <td className="drawn" onClick={opener(row)}>
                <Drawing drawing={row.drawing} />
              </td>
              {columns.slice(2).map((column, place) => (
                <td key={column}>{row.values[place]}</td>
              ))}
            </tr>
          ))}
        </DataTable>
      )}
      <figcaption className="hint">{caption}</figcaption>
    </figure>
  );
}

function Drawing({ drawing: { width, height, shapes }, label }: { drawing: Row["drawing"]; label?: string }) {
  return (
    <svg
      viewBox={`0 0 ${width} ${height}`}
      width={width * PIXELS_A_POINT}
      height={height * PIXELS_A_POINT}
      role={label && "img"}
      aria-label={label}
    >
      {shapes.map((shape, index) =>
        shape.type === "polygon" ? (
          <polygon key={index} points={shape.corners.join(" ")} data-ink={shape.tone} />
        ) : (
          <text key={index} x={shape.at[0]} y={shape.at[1]} data-ink={shape.tone}>
            {shape.text}
          </text>
        ),
      )}
    </svg>
  );
}
