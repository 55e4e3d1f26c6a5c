import type { Page } from "@playwright/test";
import type { Role, Run } from "../app/api/types";
import type { Product } from "./product";
import { QUESTION, button, expect, expectAccessible, test } from "./studio";

const GUEST = { name: "grace", password: "a second long password" };

test.use({ accounts: true });

/** Logs in someone with a workspace of their own, who has `role` in the workspace Team. Gives Team's one run. */
async function join(page: Page, product: Product, role: Role): Promise<Run> {
  const inTeam = (...args: string[]) => product.command([...args, "--workspace", "Team", "--json"]);
  product.command(["users", "add", GUEST.name], GUEST.password);
  product.command(["workspaces", "add", "Team"]);
  inTeam("workspaces", "share", GUEST.name, role);
  inTeam("library", "add", `${product.web}/trial`, "--collection", "trials");
  inTeam("call", "tasks.create", '{"title": "Order filters"}');
  await expect(await page.request.post("/api/session", { data: GUEST })).toBeOK();
  return JSON.parse(inTeam("ask", QUESTION, "--yes")) as Run;
}

async function enterTeam(page: Page) {
  await button(page, "Settings and account").click();
  await page.getByRole("menuitemradio", { name: "Team" }).click();
  await expect(button(page, "Settings and account")).toHaveText("Team");
}

test("a viewer is offered only what they may do, and can leave", async ({ page, product }) => {
  const run = await join(page, product, "viewer");
  // Here they own the current workspace, and it is their role in the run's that counts.
  await page.goto(`/runs/${run.id}`);
  await expect(page.locator(".toolbar").getByRole("button")).toHaveText(["Ledger", "Export"]);
  await expect(button(page, /^Make a task/)).toHaveCount(0);

  await enterTeam(page);
  const main = page.getByRole("main");
  const screens = {
    "/": "Only an editor",
    "/audit": "Only an editor",
    "/reviews": "Only an editor",
    "/read": "Only an editor",
    "/library/trials": "a field trial",
    "/workspace/runs": QUESTION,
  };
  for (const [path, text] of Object.entries(screens)) {
    await page.goto(path);
    await expect(main).toContainText(text);
    await expect(main.getByRole("button", { name: /^(?!Switch workspace)/ })).toHaveCount(0);
  }
  await page.goto("/tasks");
  await expect(button(page, "Close “Order filters”")).toBeDisabled();
  await expect(button(page, "New task")).toBeHidden();

  await page.goto("/settings/members");
  await button(page, "Leave…").click();
  await expectAccessible(page);
  await button(page, "Leave").click();
  await expect(page.getByRole("textbox", { name: "Question" })).toBeVisible();
  expect(product.command(["workspaces", "members", "--workspace", "Team"])).not.toContain(GUEST.name);
});

test("an editor may alias a run but no collection, and a task stays with its run", async ({ page, product }) => {
  const run = await join(page, product, "editor");
  await page.goto("/workspace/items");
  await button(page, "Add an item").click();
  await page.getByLabel("From").selectOption("Team");
  await expect(page.getByRole("group", { name: "Kind" }).getByRole("button")).toHaveText(["Document", "Run"]);
  await button(page, "Run").click();
  await page.getByRole("combobox", { name: "Run" }).selectOption(run.id);
  await button(page, "Add").click();

  await page.getByRole("link", { name: QUESTION }).click();
  await button(page, /^Make a task from/)
    .first()
    .click();
  await page.getByLabel("Title").fill("Test the tap");
  await button(page, "Make the task").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(product.command(["tasks", "list", "--workspace", "Team"])).toContain("Test the tap");
});
