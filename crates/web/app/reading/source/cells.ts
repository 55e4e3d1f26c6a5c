// Finds the cells that a claim takes from a source's table. A citation is always of whole rows.

import type { Block, Claim, SourceText } from "../../api/types";
import { type Span, cut, encode } from "../../quotes/bytes";

export interface SourceCell {
  /** The first cell of its row. */
  row: string;
  /** Its column's header, or nothing if the table has none. */
  column: string;
  text: string;
}

const MOST_CELLS = 6;

const figuresOf = (text: string) => (text.match(/\d+(?:[.,]\d+)*/g) ?? []).map((one) => one.replaceAll(",", ""));
const wordsOf = (text: string) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");
const mentions = (text: string, part: string) =>
  wordsOf(part) !== "" && ` ${wordsOf(text)} `.includes(` ${wordsOf(part)} `);
/** A year may as well name a column. */
const isAmount = (cell: string) => /^\P{L}*\d\P{L}*$/u.test(cell) && !/\b(19|20)\d\d\b/.test(cell);

/**
 * The cells of the cited rows that have one of the claim's figures, or its words. The reason for its verdict counts too,
 * since that gives a figure as the table prints it. `labels` are the claim's own row and column, if it is a cell itself.
 */
export function citedCells(
  { text, blocks }: Pick<SourceText, "text" | "blocks">,
  citation: Span,
  claim: Pick<Claim, "text" | "reason">,
  labels = "",
): SourceCell[] {
  const isRow = (block?: Block) => block?.kind === "table_row";
  const isCited = (block: Block) => block.range.start < citation.end && citation.start < block.range.end;
  const places = blocks.flatMap((block, place) => (isRow(block) && isCited(block) ? [place] : []));
  if (places.length === 0) return [];
  const bytes = encode(text);
  const cellsAt = (place: number) => {
    const block = blocks[place];
    return (block ? cut(bytes, block.range) : "").split("|").map((cell) => cell.trim());
  };

  const all = places.flatMap((place) => {
    let top = place;
    while (isRow(blocks[top - 1])) top -= 1;
    const first = cellsAt(top);
    const header = first[0] === "" || !first.slice(1).some(isAmount) ? first : [];
    if (place === top && header.length > 0) return [];
    const [row = "", ...cells] = cellsAt(place);
    return cells.map((cell, index) => ({ row, column: header[index + 1] ?? "", text: cell }));
  });

  const said = `${claim.text} ${claim.reason} ${labels}`;
  const figures = figuresOf(`${claim.text} ${claim.reason}`);
  const isTaken = ({ text: cell }: SourceCell) => {
    const [figure] = figuresOf(cell);
    return figure ? figures.includes(figure) : mentions(claim.text, cell) || mentions(cell, claim.text);
  };
  // Of several cells that hold the same, those are meant whose row and column the claim names best.
  const fit = ({ row, column }: SourceCell) => Number(mentions(said, row)) + Number(mentions(said, column));
  const taken = all.filter(isTaken);
  return taken
    .filter((cell) => !taken.some((other) => other.text === cell.text && fit(other) > fit(cell)))
    .slice(0, MOST_CELLS);
}
