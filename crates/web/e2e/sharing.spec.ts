import type { Run } from "../app/api/types";
import { ADMIN } from "./product";
import { QUESTION, button, downloadBy, expect, expectAccessible, test } from "./studio";

test.use({ accounts: true });

test("a report that quotes the library is shared by consent, revoked, and exported as slides", async ({
  page,
  browser,
  product,
}) => {
  product.command(["library", "add", `${product.web}/trial`, "--collection", "trials"]);
  const run = JSON.parse(product.command(["ask", QUESTION, "--collection", "trials", "--yes", "--json"])) as Run;
  await expect(await page.request.post("/api/session", { data: ADMIN })).toBeOK();
  await page.goto(`/runs/${run.id}`);
  await button(page, /^More for/).click();
  await page.getByRole("menuitem", { name: "Share…" }).click();
  await expect(page.getByRole("list", { name: "Private documents" })).toContainText("a field trial");
  await expectAccessible(page);
  await page.getByRole("checkbox", { name: "Anyone with the link" }).check();
  await button(page, "Create a link").click();
  const link = await page.getByRole("textbox", { name: "The link" }).inputValue();

  const stranger = await browser.newContext();
  const visit = await stranger.newPage();
  await visit.goto(link);
  await expect(visit.getByRole("main")).toContainText("94%");
  await expect(visit.locator("header .kicker")).toHaveCSS("text-transform", "uppercase");
  expect(await visit.content()).not.toContain(product.web);
  await expectAccessible(visit);

  await button(page, /^Revoke the link of/).click();
  await button(page, "Revoke").click();
  await expect(page.getByRole("list", { name: "Links" })).toHaveCount(0);
  await visit.reload();
  await expect(visit.getByRole("heading")).toHaveText("This link leads to no report");
  await stranger.close();

  await page.getByRole("dialog", { name: "Share" }).getByRole("button", { name: "Close" }).click();
  await button(page, "Export").click();
  await page.getByRole("radio", { name: /Slides/ }).check();
  const { download, text } = await downloadBy(page, "Download");
  expect(download.suggestedFilename()).toMatch(/\.pptx$/);
  expect(text).toContain("ppt/notesSlides/");
});
