import type { Page } from "@playwright/test";
import type { Run, RunEvent } from "../app/api/types";
import { QUESTION, button, expect, expectAccessible, test } from "./studio";

const panel = (page: Page) => page.getByRole("complementary", { name: "Evidence" });

test("a sentence is edited and commented on, and a colleague's version and comment arrive by themselves", async ({
  page,
  product,
}) => {
  const run = await product.research({ question: QUESTION, method: "deep-report" });
  const claim = run.claims.find(({ id }) => id === run.needs[0]?.claims[0]);
  const sentence = page.locator(`#${claim?.id ?? "missing"}`);
  await Promise.all([page.waitForResponse("**/api/workspace/changes?*"), page.goto(`/runs/${run.id}`)]);
  await page.getByText("What was asked: 1 of 1 need met").click();
  await page.locator(".needs").getByRole("button").first().click();
  await expect(sentence).toHaveAttribute("aria-current", "true");

  await button(page, "Comment").click();
  await page.getByLabel("Your comment").fill("Is this <b>right</b>?");
  await button(page, "Add the comment").click();
  await expect(panel(page).getByRole("list", { name: "Comments" })).toContainText("Is this <b>right</b>?");

  await button(page, "Edit").click();
  await page.getByRole("textbox", { name: "Sentence" }).fill("The Tessel filter removed 61.5% of lead.");
  await expectAccessible(page);
  await button(page, "Check and save").click();
  await expect(sentence).toContainText(/61\.5%.*(Unsupported|Contradicted).*edited by local/);
  await expect(panel(page)).toContainText("It then read");
  await expect(page.locator(".needs")).toContainText("In doubt since an edit");
  await expect(button(page, "Version 2 of 2")).toBeVisible();
  await expectAccessible(page);

  product.command(["runs", "comment", run.id, "c2", "Mine too."]);
  await expect(page.locator("#c2").getByRole("button", { name: "1 comment" })).toBeVisible();
  product.command(["runs", "reword", run.id, "c2", "The trial lasted two years."]);
  await page.getByRole("link", { name: "Open the newest" }).click();
  await expect(page.locator("#c2")).toContainText("The trial lasted two years.");
  await button(page, "Previous version").click();
  await expect(button(page, "Version 2 of 3")).toBeVisible();
  await button(page, "Previous version").click();
  await expect(sentence).toContainText(claim?.text ?? "its first wording");
  await expect(button(page, "Version 1 of 3")).toBeVisible();
  await expect(button(page, /^Revise “/)).toHaveCount(0);
  await button(page, "2 comments in all").click();
  await expect(panel(page).getByRole("listitem")).toHaveCount(2);
  await expectAccessible(page);
});

test("the outline fills while a run works, and a section is revised from its heading", async ({ page, product }) => {
  await product.direct("hold");
  const run = await product.call<Run>("/api/runs", { question: QUESTION, method: "deep-report", approve: true });
  await page.goto(`/runs/${run.id}`);
  const sections = page.getByRole("list", { name: "Outline" }).getByRole("listitem");
  await expect(sections).toHaveText([/^Executive summary.*Planned/, /^Removal of lead.*Writing/, /^Limitations/]);
  await expect(page.locator(".workers .found").first()).toContainText("Tessel");
  await expectAccessible(page);
  await product.direct("release");

  await button(page, "Make a task from “Removal of lead”").click();
  await expect(page.getByLabel("Title")).toHaveValue(/^Removal of lead: \w+/);
  await button(page, "Cancel").click();
  await button(page, "Revise “Removal of lead”").click();
  await page.getByLabel("What should change?").fill("Add the price");
  await button(page, "Revise").click();
  await expect(page.getByRole("group", { name: "Versions" })).toContainText("local asked: “Add the price”");
  const { events } = JSON.parse(product.command(["runs", "events", run.id, "--json"])) as { events: RunEvent[] };
  expect(events.filter(({ type }) => type === "written")).toHaveLength(3);
});

test("a computed figure opens its sum, and a row of a table its cells", async ({ page, product }) => {
  const run = await product.research({ question: QUESTION, model: "none" });
  const [header, row] = ["Part | 2024 | 2023", "Filters | 85 | 60"];
  const range = { start: header.length + 1, end: header.length + 1 + row.length };
  const blocks = [{ start: 0, end: header.length }, range].map((range) => ({ kind: "table_row", range }));
  const claims = run.claims.map((claim) => ({
    ...claim,
    text: "Filters rose by 25.",
    reason: "The table gives 85 − 60 = 25.",
    sums: ["85 − 60 = 25"],
    citations: claim.citations.slice(0, 1).map((citation) => ({ ...citation, ...range, quote: row })),
  }));
  await page.route(new RegExp(`/api/runs/${run.id}(\\?|$)`), (route) => route.fulfill({ json: { ...run, claims } }));
  await page.route("**/sources/s*", (route) =>
    route.fulfill({ json: { text: `${header}\n${row}`, blocks, pages: [] } }),
  );
  await page.goto(`/runs/${run.id}`);
  await page.locator("#c1").getByRole("button", { name: "Sum" }).click();
  await expect(panel(page).locator(".sum")).toContainText("85 − 60 = 25");
  const cells = panel(page).getByRole("group", { name: "Source cells" });
  await expect(cells.locator("dt")).toHaveText(["Filters · 2024", "Filters · 2023"]);
  await expect(cells.locator("dd")).toHaveText(["85", "60"]);
  await expectAccessible(page);
});
