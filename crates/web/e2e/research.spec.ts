import type { Page } from "@playwright/test";
import type { Run } from "../app/api/types";
import { QUESTION, button, expect, expectAccessible, test } from "./studio";

async function plan(page: Page) {
  await page.goto(`/choose?q=${encodeURIComponent(QUESTION)}&method=deep-report`);
  await button(page, "Plan the research").click();
  await expect(button(page, "Approve and run")).toBeVisible();
}

const report = (page: Page) => page.getByRole("article");

test("a question becomes a report in three clicks", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "What works now" })).toBeVisible();
  await page.getByRole("textbox", { name: "Question" }).fill(QUESTION);
  await expectAccessible(page);
  await button(page, "Continue").click();

  await expect(page.getByRole("radio")).toHaveCount(8);
  await expect(page.getByRole("radio", { checked: true })).toHaveAccessibleName(/Suggested/);
  await expectAccessible(page);
  await button(page, "Plan the research").click();

  await button(page, "Approve and run").click();
  await expect(report(page)).toContainText("removed 94% of lead");
  await expectAccessible(page);
});

test("the dials that were turned reach the run", async ({ page, product }) => {
  await page.goto(`/choose?q=${encodeURIComponent(QUESTION)}`);
  await page.getByText("Dials").click();
  await page.getByLabel("Budget in pages").fill("3");
  await page.getByText("Providers, domains and languages").click();
  await page.getByLabel("Never these domains").fill("example.org");
  await expectAccessible(page);
  await page.getByRole("radio", { checked: false }).first().press("Space");
  await page.reload();
  await button(page, "Plan the research").click();
  await page.waitForURL(/runs/);
  const run = await product.call<Run>(`/api${new URL(page.url()).pathname}`);
  expect([run.dials.budget.pages, run.options.deny_domains]).toEqual([3, ["example.org"]]);
});

test("an edited plan survives a reload, and is the one that runs", async ({ page, product }) => {
  await plan(page);
  await page.getByRole("group", { name: "Sub-question 2" }).getByRole("button", { name: "Remove" }).click();
  await button(page, "Add a sub-question").click();
  const added = page.getByRole("group", { name: "Sub-question 2" });
  await added.getByLabel("Heading").fill("Price");
  await added.getByLabel("Question").fill("What does a Tessel filter cost?");
  await added.getByLabel("Searches").fill("Tessel filter costs");
  await added.getByLabel("Heading").press("Enter");
  await added.getByRole("button", { name: "Move up" }).click();
  await page.reload();
  await expect(page.getByLabel("Heading").first()).toHaveValue("Price");
  await expectAccessible(page);

  await product.direct("hold");
  await button(page, "Approve and run").click();
  await expect(button(page, "Pause")).toBeVisible();
  await button(page, "Steer").click();
  await page.getByLabel("Also read these pages").fill(product.web);
  await page.mouse.click(1, 1);
  await product.direct("release");
  await expect(report(page)).toContainText("$85");
  await expect(page.getByLabel("Also read these pages")).toHaveValue(product.web);
  const run = await product.call<Run>(`/api${new URL(page.url()).pathname}`);
  expect(run.plan?.sub_questions.map(({ heading }) => heading)).toEqual(["Price", "Removal of lead"]);
});

test("a reload in the middle of a run loses nothing, and the run shows on other screens", async ({ page, product }) => {
  await plan(page);
  await product.direct("hold");
  await button(page, "Approve and run").click();
  const read = page.getByRole("link", { name: "The Tessel filter and lead: a field trial" }).first();
  await expect(read).toBeVisible();
  await page.reload();
  await expect(read).toBeVisible();
  await expect(page.locator(".figures")).toContainText(/Searches[1-9]\d*Pages[1-9]/);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Library" }).click();
  await button(page, "Jobs: 1 running").click();
  await page.getByRole("menuitem", { name: QUESTION }).click();
  await button(page, "Pause").click();
  await expect(button(page, "Resume")).toBeVisible();
  await product.direct("release");
  await button(page, "Resume").click();
  await expect(report(page)).toContainText("94%");
});

test("a run is followed by polling when its stream fails, and can be cancelled and retried", async ({
  page,
  product,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_FAILED .*\/events$/);
  await page.route("**/events", (route) =>
    route.request().resourceType() === "eventsource" ? route.abort() : route.continue(),
  );
  await plan(page);
  await product.direct("hold");
  await button(page, "Approve and run").click();
  await expect(page.getByText("now polls for news")).toBeVisible();
  await expect(page.getByText("Tessel lead trial").first()).toBeVisible();

  await button(page, "Cancel").click();
  await button(page, "End the run").click();
  await expect(button(page, "Retry")).toBeVisible();
  await product.direct("release");
  await button(page, "Retry").click();
  await expect(page.getByRole("link", { name: "From an earlier run" })).toBeVisible();
  await expect(report(page)).toContainText("94%");
});

test("a vague question is clarified, and a finished run is steered and continued", async ({ page, product }) => {
  await page.goto(`/choose?q=${encodeURIComponent("Which Tessel filter is best?")}&method=rapid-answer`);
  await button(page, "Plan the research").click();
  await page.getByLabel("Best for what").fill("Removing lead");
  await expectAccessible(page);
  await button(page, "Make the plan").click();
  await button(page, "Approve and run").click();
  await expect(page.locator("#assumptions")).toContainText("Removing lead");
  await expect(page.locator("#sources")).toContainText("a field trial");

  await button(page, /^More for/).click();
  await page.getByRole("menuitem", { name: "Add or rule out sources" }).click();
  await page.getByRole("checkbox", { name: "a field trial" }).check();
  await button(page, "Apply").click();
  await expect(page.getByRole("link", { name: "From an earlier run" })).toBeVisible();
  await expect(page.locator("#sources")).not.toContainText("a field trial");

  const parent = new URL(page.url()).pathname.split("/").at(-1);
  await button(page, "Continue").click();
  await page.getByLabel("Follow-up question").fill("How long does a Tessel cartridge last?");
  await button(page, "Plan the follow-up").click();
  await expect(button(page, "Approve and run")).toBeVisible();
  expect((await product.call<Run>(`/api${new URL(page.url()).pathname}`)).parent).toBe(parent);
});
