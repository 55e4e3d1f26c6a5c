import { expect, test } from "vitest";
import { linesOf } from "../../quotes/lines";
import { citedCells } from "./cells";

const text = "Région | 2024 | 2023\nNorth | 5,370 | 4,764\nSouth | 12 | 12";
const blocks = linesOf(text).map(({ range }) => ({ kind: "table_row" as const, range }));
const whole = { start: 0, end: 100 };
const cellsFor = (claim: string, reason = "", labels = "") =>
  citedCells({ text, blocks }, whole, { text: claim, reason }, labels).map((cell) => Object.values(cell).join("/"));

test("a claim leads to the cells that it takes its figures from", () => {
  expect(cellsFor("The North sold 4764 in 2023.")).toEqual(["North/2023/4,764"]);
  expect(cellsFor("Sales rose 12.7%.", "The table gives 5,370 − 4,764 = 606.")).toHaveLength(2);
  expect(cellsFor("12", "", "South 2024")).toEqual(["South/2024/12"]);
  expect(cellsFor("Sales rose in 2024.")).toEqual([]);
});
