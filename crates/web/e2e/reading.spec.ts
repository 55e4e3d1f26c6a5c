import type { Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import type { Run } from "../app/api/types";
import { QUESTION, button, downloadBy, expect, expectAccessible, test } from "./studio";

const MOST_SCRIPT_BYTES = 250_000;

const panel = (page: Page) => page.getByRole("complementary", { name: "Evidence" });

function markerOf(page: Page, run: Run, words: string) {
  const claim = run.claims.find(({ text }) => text.includes(words));
  return page.locator(`#${claim?.id ?? "missing"}`).getByRole("button", { name: /^Source/ });
}

test("a citation shows its quote, and opens a web page at the passage", async ({ page, product }) => {
  const quote = "The Orlen quay was rebuilt in 1974 after a winter storm.";
  const run = await product.research({ question: "When was the Orlen quay rebuilt?", model: "none" });
  await page.goto(`/runs/${run.id}`);
  const marker = markerOf(page, run, "1974");
  await marker.hover();
  await expect(page.getByRole("tooltip")).toContainText(quote);
  await expect(page.getByRole("tooltip")).toContainText("Quoted");

  await marker.click();
  await expect(panel(page).locator("mark")).toHaveText(quote);
  await expect(panel(page)).toContainText("🧪🚰 from the 東京都水道局");
  await expect(panel(page)).toContainText("<img src=x onerror=alert(1)>");
  await expect(panel(page).locator("img")).toHaveCount(0);
  await expectAccessible(page);
  await page.reload();
  await expect(panel(page).locator("mark")).toHaveText(quote);
});

test("a citation opens a PDF on the page of the passage", async ({ page, product }) => {
  const quote = "The Marrow lighthouse stands 41 metres above the sea.";
  const run = await product.research({
    question: "How many metres above the sea does the Marrow lighthouse stand?",
    model: "none",
  });
  await page.goto(`/runs/${run.id}`);
  await markerOf(page, run, "41 metres").click();
  await expect(panel(page)).toContainText("Page 2 of 2");
  await expect(panel(page).locator(".pdf-page mark")).toHaveText(quote);
  await expect(panel(page).locator("mark")).toBeInViewport();
  await expectAccessible(page);
  await button(page, "Previous page").click();
  await expect(panel(page)).toContainText("Annual report");
  await expect(panel(page).locator("mark")).toHaveCount(0);

  await button(page, "Text").click();
  await expect(panel(page)).toContainText("🧪🚰 from the 東京都水道局");
  await expect(panel(page).locator("mark")).toHaveText(quote);
});

test("claims are stepped through and ticked off by keyboard", async ({ page, product }) => {
  const run = await product.research({ question: QUESTION });
  const [first, second] = run.claims.map(({ citations }) => citations[0]?.quote ?? "");
  await page.goto(`/runs/${run.id}`);
  await page
    .getByRole("button", { name: /^Source \d/ })
    .first()
    .focus();
  await expect(page.getByRole("tooltip")).toContainText(first ?? "");
  await page.keyboard.press("j");
  await expect(panel(page).locator("mark")).toHaveText(first ?? "");
  await page.keyboard.press("x");
  await page.keyboard.press("j");
  await expect(panel(page).locator("mark")).toHaveText(second ?? "");

  await page.keyboard.press("l");
  await expect(panel(page)).toContainText("ticked off");
  await page.reload();
  await expect(panel(page)).toContainText(`1 of ${run.claims.length} ticked off`);
  await panel(page).getByLabel("Ticked", { exact: true }).selectOption("Not yet");
  await expect(panel(page).getByRole("listitem")).toHaveCount(run.claims.length - 1);
  await expectAccessible(page);
  await panel(page).getByLabel("Ticked", { exact: true }).focus();
  await page.keyboard.press("Escape");
  await expect(panel(page)).toBeHidden();
  await expect(page.locator("#c2").getByRole("button").first()).toBeFocused();
  await button(page, /^Remove Filter/).click();
  await expect(page).not.toHaveURL(/ticked/);
});

test("a report is exported, checked again and made into a task", async ({ page, product }) => {
  const run = await product.research({ question: QUESTION });
  await page.goto(`/runs/${run.id}`);
  await button(page, "Export").click();
  await page.getByRole("radio", { name: /Markdown/ }).check();
  await expectAccessible(page);
  const { download, text } = await downloadBy(page, "Download");
  expect(download.suggestedFilename()).toMatch(/\.md$/);
  expect(text).toBe(run.report);

  await button(page, "Check again").click();
  await expect(page.getByText("Checked again on")).toBeVisible();

  await button(page, /^Make a task from/)
    .first()
    .click();
  await page.getByLabel("Title").fill("Order filters");
  await button(page, "Make the task").click();
  await page.getByRole("link", { name: "Tasks" }).click();
  await page.getByRole("link", { name: "Order filters" }).click();
  await expect(page.getByRole("main")).toContainText(run.claims[0]?.text ?? "a claim");
  await expectAccessible(page);
  await button(page, "Close").click();
  await expect(button(page, "Reopen")).toBeVisible();
});

test("a source's image is the run's thumbnail until it is hidden", async ({ page, product }) => {
  await product.research({ question: "When was the Dunmow mill built?", model: "none" });
  await page.goto("/runs");
  await expect(page.locator(".thumbnail img")).toHaveJSProperty("naturalWidth", 1);
  await page.getByRole("link", { name: "Dunmow" }).click();
  await button(page, /^Hide the image/).click();
  await expect(button(page, /^Show the image/)).toBeVisible();
  await page.goto("/runs");
  await expect(page.locator(".thumbnail svg")).toBeVisible();
});

test("matrices, timelines and the PRISMA flow are drawn, and a person decides a review’s records", async ({
  page,
  product,
}) => {
  const question = "Does moss paste reduce roof leaks?";
  const [matrix, survey, review] = await Promise.all([
    product.research({
      question: "Compare the Alder and Birch kettles on price and boiling time.",
      method: "competitive-landscape",
      model: "none",
    }),
    product.research({ question, method: "sota-survey", model: "none" }),
    product.research({ question, method: "systematic-review", model: "none" }),
  ]);
  await page.goto(`/runs/${matrix.id}`);
  await expect(page.getByRole("row", { name: /^Birch/ }).getByRole("cell")).toHaveText(["Not found", /2 minutes/]);
  await page.goto(`/runs/${survey.id}`);
  await expect(page.locator(".timeline li")).toHaveText([/^2021-03-01/, /^2023-06-01/]);

  await page.goto(`/runs/${review.id}`);
  await expect(page.locator(".prisma li").last()).toContainText("Studies included0");
  await expectAccessible(page);
  await page
    .getByRole("row", { name: /dry towns Undecided/ })
    .getByRole("combobox")
    .selectOption("Include");
  await page.getByLabel("Reason").fill("Sheds have roofs");
  await button(page, "Apply 1 decision").click();
  await expect(page.locator(".prisma li").last()).toContainText("Studies included1");
  await button(page, "Screen these records in a review").click();
  await expect(page.getByRole("tab", { name: "Full texts (1)" })).toBeVisible();
});

test("every kind of block is drawn from the report's tree, and an inference leads to its premises", async ({
  page,
  product,
}) => {
  const rich = JSON.parse(readFileSync(new URL("rich-report.json", import.meta.url), "utf8")) as Partial<Run>;
  const run = await product.research({ question: QUESTION, model: "none" });
  await page.route(new RegExp(`/api/runs/${run.id}(\\?|$)`), (route) => route.fulfill({ json: { ...run, ...rich } }));
  await page.goto(`/runs/${run.id}`);
  const report = page.getByRole("article");
  await expect(report.getByRole("heading", { level: 1 })).toHaveText("Moving from SQLite to PostgreSQL");
  await expect(report).toContainText("Should we move, where to, and how?");
  await expect(report.getByRole("heading", { level: 4 })).toHaveText("Afterwards");
  await expect(report.locator("ol.points .claim-text")).toHaveText(["Stop all writes.", "Copy the data."]);
  await expect(report.locator('[data-style="checklist"] li')).toHaveCount(2);
  await expect(report.locator(".claim-text code")).toHaveText("setval()");
  const cells = report.getByRole("row", { name: /^Birch/ }).getByRole("cell");
  await expect(cells).toHaveText([/\$60/, /Grows/, /Continuous/, /Automatic.*Costs extra/, "Not found", ""]);
  expect(await report.locator("pre").innerText()).toContain('pgloader \\\n    --with "batch');
  await expect(report.locator(".code figcaption")).toContainText("Adapted from");
  const widths = await report.locator(".chart-track span").evaluateAll((bars) => bars.map((bar) => bar.clientWidth));
  expect(widths.map((width) => Math.round((28 * width) / Math.max(...widths)))).toEqual([5, 12, 28]);
  await expectAccessible(page);

  const sign = page.locator("#c4").getByRole("button", { name: "Inference" });
  await sign.hover();
  await expect(page.getByRole("tooltip")).toContainText("PostgreSQL lets many writers work at once.");
  await sign.click();
  await button(page, /^Rests on Your errors/).click();
  await expect(page.locator("#c3")).toHaveAttribute("aria-current", "true");
});

test("a report in Arabic runs from the right, and labels its quotes in Arabic", async ({ page, product }) => {
  const question = "When was the Orlen quay rebuilt?";
  const run = await product.research({ question, model: "none", options: { language: "ar" } });
  await page.goto(`/runs/${run.id}`);
  const report = page.getByRole("article");
  await expect(report).toHaveAttribute("lang", "ar");
  await expect(report).toHaveCSS("direction", "rtl");
  await expect(report.getByRole("heading", { level: 2 }).first()).toHaveText("الإجابة");
  const quote = report.locator("p.prose").first();
  await expect(quote).toHaveCSS("direction", "ltr");
  await expect(quote).toContainText(/1974.*مقتبس/);
  await expect(report.locator('.tally [data-verdict="supported"]')).toHaveCount(0);
  await expectAccessible(page);
});

test("the first load of a report is within its budget, under a strict policy", async ({ page, product }) => {
  const run = await product.research({ question: QUESTION });
  const response = await page.goto(`/runs/${run.id}`);
  await expect(page.getByRole("article")).toBeVisible();
  const policy = response?.headers()["content-security-policy"];
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toMatch(/'unsafe-|\*|https?:/);
  const bytes = await page.evaluate(() => {
    const scripts = performance
      .getEntriesByType("resource")
      .filter(({ name }) => name.endsWith(".js")) as PerformanceResourceTiming[];
    return scripts.reduce((sum, script) => sum + script.encodedBodySize, 0);
  });
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(MOST_SCRIPT_BYTES);
});

test.describe("on a phone, in the dark", () => {
  test.use({ viewport: { width: 390, height: 844 }, colorScheme: "dark", hasTouch: true });

  test("the source covers the report, and the menu leads everywhere", async ({ page, product }) => {
    const run = await product.research({ question: QUESTION });
    await page.goto(`/runs/${run.id}`);
    await expect(page.getByRole("article")).toBeVisible();
    await expectAccessible(page);
    await markerOf(page, run, "94%").first().tap();
    await expect(panel(page).locator("mark")).toBeInViewport();
    await expectAccessible(page);
    await page.goBack();
    await markerOf(page, run, "94%").first().tap();
    await button(page, "Close the panel").tap();
    await button(page, "Go to").tap();
    await page.getByRole("menuitem", { name: "History" }).tap();
    await expect(page.getByRole("link", { name: QUESTION })).toBeVisible();
    await expectAccessible(page);
  });
});
