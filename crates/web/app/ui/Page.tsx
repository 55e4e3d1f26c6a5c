import type { ReactNode } from "react";
import { useTitle } from "../lib/hooks";

interface Props {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({
  title,
  eyebrow,
  lead,
  actions,
  wide,
  children,
}: Props & { eyebrow?: ReactNode; wide?: boolean }) {
  useTitle(title);
  return (
    <div className={wide ? "page wide" : "page"}>
      <header className="page-head">
        <div className="grow">
          {eyebrow && <div className="eyebrow">{eyebrow}</div>}
          <h1 dir="auto" className={title.length > 120 ? "long" : undefined}>
            {title}
          </h1>
          {lead && <p className="lead">{lead}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Section({ title, lead, actions, children }: Props) {
  return (
    <section className="section">
      <header className="row">
        <div className="grow">
          <h2>{title}</h2>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** A table that scrolls sideways, by keyboard too, where it does not fit. */
export function DataTable({
  label,
  columns,
  className = "",
  children,
}: {
  label: string;
  columns: string[];
  className?: string;
  children: ReactNode;
}) {
  return (
    <div className={`table ${className}`} role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column, index) =>
              column ? (
                <th key={index} scope="col">
                  {column}
                </th>
              ) : (
                <td key={index} />
              ),
            )}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
