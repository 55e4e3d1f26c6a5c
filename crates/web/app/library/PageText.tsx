import { type MouseEvent, type ReactNode, useMemo, useState } from "react";
import type { Block, OpenedPage } from "../api/types";
import { chunked } from "../lib/lists";
import { type Span, cut, encode } from "../quotes/bytes";
import { Button } from "../ui/Button";

/** A page may be a whole book, so it is shown so many blocks at a time. */
const STRETCH = 2_000;
/** With fewer headings than this, a page has no list of contents. */
const FEWEST_HEADINGS = 3;
/** The paragraph that the server puts between two tables. */
const TABLE_BREAK = "—";
const CELL_END = "|".charCodeAt(0);
const HEADINGS = ["h2", "h3", "h4", "h5", "h6"] as const;

export const readerPath = (url: string) => `/read?${new URLSearchParams({ url })}`;

const levelOf = ({ kind }: Block) => (typeof kind === "string" ? undefined : kind.heading);

const idOf = ({ range }: Block) => `at-${range.start}`;

/** A page's text with its headings, lists, tables and links. It is only ever text, whatever markup it holds. */
export function PageText({ page, onFollow }: { page: OpenedPage; onFollow: (url: string) => void }) {
  const bytes = useMemo(() => encode(page.text), [page]);
  const [count, setCount] = useState(STRETCH);
  // The screen has the title already.
  const isTitle = (block: Block) => levelOf(block) === 1 && cut(bytes, block.range) === page.title;
  const blocks = page.blocks.slice(0, count).filter((block) => !isTitle(block));
  const headings = blocks.filter((block) => levelOf(block) !== undefined);
  const levels = [...new Set(headings.map(levelOf))].toSorted();
  const depthOf = (heading: Block) => levels.indexOf(levelOf(heading));
  const words = (span: Span) => <Linked bytes={bytes} span={span} links={page.links} onFollow={onFollow} />;

  const show = (group: [Block, ...Block[]]) => {
    const [first] = group;
    const key = first.range.start;
    switch (first.kind) {
      case "list_item":
        return (
          <ul key={key} dir="auto">
            {group.map(({ range }) => (
              <li key={range.start}>{words(range)}</li>
            ))}
          </ul>
        );
      case "table_row": {
        const rows = group.map(({ range }) => cellsOf(bytes, range).map(words));
        return <Table key={key} rows={rows} hasHeader={page.header_rows.includes(key)} />;
      }
      case "code":
        return <pre key={key}>{cut(bytes, first.range)}</pre>;
      case "paragraph":
        return (
          cut(bytes, first.range) !== TABLE_BREAK && (
            <p key={key} dir="auto">
              {words(first.range)}
            </p>
          )
        );
      default: {
        const Heading = HEADINGS[depthOf(first)] ?? "h6";
        return (
          <Heading key={key} id={idOf(first)} dir="auto" tabIndex={-1}>
            {words(first.range)}
          </Heading>
        );
      }
    }
  };
  return (
    <>
      {headings.length >= FEWEST_HEADINGS && (
        <details className="fold page-contents">
          <summary>Contents</summary>
          <ul>
            {headings.map((heading) => (
              <li key={heading.range.start} style={{ paddingInlineStart: `${depthOf(heading)}em` }}>
                <button type="button" dir="auto" onClick={() => goTo(heading)}>
                  {cut(bytes, heading.range)}
                </button>
              </li>
            ))}
          </ul>
        </details>
      )}
      <div className="formatted prose">
        {chunked(blocks, (block) =>
          block.kind === "list_item" || block.kind === "table_row" ? block.kind : block,
        ).map(show)}
      </div>
      {count < page.blocks.length && (
        <Button className="more" onClick={() => setCount(count + STRETCH)}>
          Show more
        </Button>
      )}
    </>
  );
}

function goTo(heading: Block) {
  const element = document.getElementById(idOf(heading));
  element?.scrollIntoView();
  element?.focus({ preventScroll: true });
}

interface LinkedProps {
  bytes: Uint8Array;
  span: Span;
  links: OpenedPage["links"];
  onFollow: (url: string) => void;
}

/** The text of `span`, with the links that lie in it. */
function Linked({ bytes, span, links, onFollow }: LinkedProps) {
  const parts: ReactNode[] = [];
  let at = span.start;
  for (const { range, url } of links) {
    if (range.start >= span.end) break;
    if (range.start < at || range.end > span.end) continue;
    const follow = (event: MouseEvent) => {
      // The browser opens it in a new tab or window.
      if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      onFollow(url);
    };
    parts.push(
      cut(bytes, { start: at, end: range.start }),
      <a key={range.start} href={readerPath(url)} title={url} onClick={follow}>
        {cut(bytes, range)}
      </a>,
    );
    at = range.end;
  }
  return [...parts, cut(bytes, { start: at, end: span.end })];
}

function cellsOf(bytes: Uint8Array, row: Span): Span[] {
  const cells: Span[] = [];
  let start = row.start;
  for (let end = start; end <= row.end; end++) {
    if (end < row.end && bytes[end] !== CELL_END) continue;
    cells.push({ start, end });
    start = end + 1;
  }
  return cells;
}

function Table({ rows, hasHeader }: { rows: ReactNode[][]; hasHeader: boolean }) {
  return (
    <div className="table" role="group" aria-label="Table" tabIndex={0}>
      <table>
        {hasHeader && (
          <thead>
            <tr>
              {rows[0]?.map((cell, column) => (
                <th key={column} scope="col">
                  {cell}
                </th>
              ))}
            </tr>
          </thead>
        )}
        <tbody>
          {rows.slice(hasHeader ? 1 : 0).map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
