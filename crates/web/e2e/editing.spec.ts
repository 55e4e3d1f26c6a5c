import type { Page } from "@playwright/test";
import { ADMIN, type Product } from "./product";
import { QUESTION, button, expect, expectAccessible, test } from "./studio";

const json = (product: Product, ...args: string[]) =>
  JSON.parse(product.command([...args, "--json"])) as { id: string };
const field = (page: Page, name: string) => page.getByRole("dialog").getByRole("textbox", { name, exact: true });

async function edit(page: Page, title: string) {
  await button(page, `More for “${title}”`).click();
  await page.getByRole("menuitem", { name: "Edit…" }).click();
}

test("edits to different fields are both kept, and of one field both versions are shown", async ({
  page,
  product,
  expectedErrors,
}) => {
  expectedErrors.push(/409/);
  const { id } = json(product, "notes", "add", "Visit", "First words.");
  const theyWrite = (...args: string[]) => json(product, "notes", "edit", id, ...args);
  const stored = () => json(product, "notes", "show", id);
  await page.goto("/workspace/notes");
  await edit(page, "Visit");
  theyWrite("--text", "Their words.");
  await field(page, "Title").fill("Site visit");
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(stored()).toMatchObject({ title: "Site visit", text: "Their words." });

  await edit(page, "Site visit");
  theyWrite("--title", "Their title", "--text", "Their later words.");
  await field(page, "Title").fill("My title");
  await field(page, "Text").fill("My words.");
  await button(page, "Save").click();
  const versions = (name: string) => page.getByRole("group", { name: `${name}: two versions` });
  await expect(versions("Text")).toContainText(/My words.*Their later words/);
  expect(stored()).toMatchObject({ text: "Their later words." });
  await expectAccessible(page);
  await versions("Title").getByLabel("Keep theirs").check();
  await versions("Text").getByLabel("Keep mine").check();
  await field(page, "Text").fill("Both our words.");
  await expect(versions("Text")).toContainText("Both our words.");
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(stored()).toMatchObject({ title: "Their title", text: "Both our words." });
});

test("a stale page keeps other people's ticks, descriptions and settings", async ({
  page,
  product,
  expectedErrors,
}) => {
  expectedErrors.push(/409/);
  const part = json(product, "plan", "add", "checklist", "Trip", "--point", "Book", "--point", "Pack");
  const task = json(product, "tasks", "add", "Call");
  await page.goto("/workspace/plan");
  await expect(page.getByLabel("Pack")).toBeVisible();
  product.command(["plan", "tick", part.id, "1"]);
  await page.getByLabel("Pack").check();
  await expect(page.getByLabel("Book")).toBeChecked();

  await edit(page, "Call");
  product.command(["tasks", "edit", task.id, "--description", "Ask about clay."]);
  await page.getByRole("dialog").getByLabel("Priority").selectOption("High");
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(json(product, "tasks", "show", task.id)).toMatchObject({ priority: "high", description: "Ask about clay." });

  await page.goto("/workspace/settings");
  await page.getByLabel("Query variants").fill("2");
  product.command(["workspaces", "override", "hyde=1"]);
  await button(page, "Save").click();
  await expect(page.getByLabel("Hypothetical answers")).toHaveValue("1");
  expect(json(product, "workspaces", "override")).toMatchObject({ expand: 2, hyde: 1 });
});

test("Esc asks before it discards typed text, however often it is pressed", async ({ page }) => {
  await page.goto("/workspace/notes");
  await button(page, "New note").click();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();

  await button(page, "New note").click();
  await field(page, "Text").fill("An hour of work.");
  const question = page.getByRole("dialog", { name: "Discard what you typed?" });
  for (let round = 0; round < 3; round++) {
    await page.keyboard.press("Escape");
    await expect(question).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(question).toBeHidden();
  }
  await expect(field(page, "Text")).toHaveValue("An hour of work.");
  await page.keyboard.press("Escape");
  await button(page, "Discard").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("undo asks when the thing has changed since", async ({ page, product, expectedErrors }) => {
  expectedErrors.push(/409/);
  const { id } = json(product, "tasks", "add", "Call");
  product.command(["tasks", "edit", id, "--description", "Later work."]);
  await page.goto("/settings/log");
  await button(page, "Undo “made a task: Call”").click();
  await expect(page.getByRole("dialog")).toContainText("local changed a task");
  expect(product.command(["tasks", "list"])).toContain("Call");
  await button(page, "Undo all the same").click();
  await expect(page.getByText("Undone", { exact: true })).toBeVisible();
  expect(product.command(["tasks", "list"])).not.toContain("Call");
});

test("the ticks that a browser holds move to the server", async ({ page, product }) => {
  const run = await product.research({ question: QUESTION });
  await page.goto("/");
  await page.evaluate((id) => localStorage.setItem(`researchx:ticks:${id}`, '["c1", "c999"]'), run.id);
  await page.reload();
  await expect.poll(() => page.evaluate((id) => localStorage.getItem(`researchx:ticks:${id}`), run.id)).toBeNull();
  await page.goto(`/runs/${run.id}?panel=ledger`);
  await expect(page.getByLabel("Tick off c1", { exact: true })).toBeChecked();
  await page.getByLabel("Tick off c2", { exact: true }).check();
  await expect(page.getByText(/^Ticked by local/)).toHaveCount(2);
  expect(json(product, "runs", "tick", run.id)).toMatchObject({ ticks: [{ claim: "c1" }, { claim: "c2" }] });
});

test.describe("with accounts", () => {
  test.use({ accounts: true });
  const GUEST = { name: "grace", password: "a second long password" };
  test.beforeEach(({ product }) => {
    product.command(["users", "add", GUEST.name], GUEST.password);
    product.command(["workspaces", "share", GUEST.name, "editor"]);
  });

  test("a refused save keeps its dialog and its text", async ({ page, product, expectedErrors }) => {
    expectedErrors.push(/40[34]/);
    const { id } = json(product, "notes", "add", "Visit");
    await page.request.post("/api/session", { data: GUEST });
    await page.addInitScript(() => localStorage.setItem("researchx:workspace", '"personal"'));
    await page.goto("/workspace/notes");
    await edit(page, "Visit");
    await field(page, "Text").fill("An hour of work.");
    const refusal = page.getByRole("dialog").getByRole("alert");
    product.command(["notes", "delete", id]);
    await button(page, "Save").click();
    await expect(refusal).toContainText("There is no note");
    product.command(["workspaces", "share", GUEST.name, "viewer"]);
    await button(page, "Save").click();
    await expect(refusal).toContainText("needs the role editor");
    await expect(field(page, "Text")).toHaveValue("An hour of work.");
    await button(page, "Cancel").click();
    await expect(button(page, "New note")).toBeHidden();
  });

  test("adding a member or a webhook twice changes neither", async ({ page, product, expectedErrors }) => {
    expectedErrors.push(/409/);
    await page.request.post("/api/session", { data: ADMIN });
    await page.goto("/settings/members");
    await page.getByLabel("User", { exact: true }).fill(GUEST.name);
    await page.getByLabel("Role", { exact: true }).selectOption("Viewer");
    await button(page, "Add the member").click();
    await expect(page.getByRole("alert")).toContainText("is a member already");
    expect(product.command(["workspaces", "members"])).toMatch(/grace +editor/);

    product.command(["config", "set", "webhooks.team.url", `${product.web}/first`]);
    await page.goto("/settings/webhooks");
    await button(page, "Add a webhook").click();
    await field(page, "Name").fill("team");
    await field(page, "Address").fill(`${product.web}/second`);
    await button(page, "Add").click();
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("already");
  });
});
