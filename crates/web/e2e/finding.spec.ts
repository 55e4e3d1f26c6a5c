import type { Compared, Task } from "../app/api/types";
import { QUESTION, button, expect, expectAccessible, test } from "./studio";

test.describe("with accounts", () => {
  test.use({ accounts: true });

  test("a colleague's link finds its workspace, and says so", async ({ page, product }) => {
    const guest = { name: "grace", password: "a second long password" };
    const inTeam = (...args: string[]) => product.command([...args, "--workspace", "Team", "--json"]);
    product.command(["users", "add", guest.name], guest.password);
    product.command(["workspaces", "add", "Team"]);
    inTeam("workspaces", "share", guest.name, "editor");
    inTeam("library", "add", `${product.web}/trial`, "--collection", "trials");
    const task = JSON.parse(inTeam("call", "tasks.create", '{"title": "Order filters"}')) as Task;
    await expect(await page.request.post("/api/session", { data: guest })).toBeOK();

    for (const [path, text] of Object.entries({
      [`/tasks/${task.id}`]: "Order filters",
      "/library/trials": "a field trial",
    })) {
      await page.goto(path);
      await expect(page.getByText("You are now in the workspace Team")).toBeVisible();
      await expect(page.getByRole("main")).toContainText(text);
      await expectAccessible(page);
      if (path === "/library/trials") await expect(page).toHaveURL(/\?in=\w+$/);
      await button(page, /^Back to/).click();
      await expect(page.getByRole("textbox", { name: "Question" })).toBeVisible();
    }
    await page.goto("/library/trials?in=personal");
    await expect(page.getByText("a workspace that you are not a member of")).toBeVisible();
  });
});

test("the palette finds a number however it is written, and an early Enter waits for its results", async ({
  page,
  product,
}) => {
  await product.call("/api/notes", { title: "Survey", text: "We asked 1,240 homes." });
  for (let count = 0; count < 6; count++) await product.call("/api/tasks", { title: `Call plumber ${count}` });
  await page.goto("/");
  await button(page, "Search").click();
  const [field, results] = [page.getByRole("combobox", { name: "Search" }), page.getByRole("listbox")];
  await field.fill("call");
  await results.getByRole("option", { name: "Show more tasks" }).click();
  await expect(results.getByRole("group", { name: "Tasks" }).getByRole("option")).toHaveCount(6);
  await expectAccessible(page);

  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(/query=1240/, (route) => released.then(() => route.continue()));
  await field.fill("1240");
  await field.press("Enter");
  await expect(results).toHaveAttribute("aria-busy", "true");
  release();
  await expect(page).toHaveURL(/\/workspace\/notes\?note=/);
  await expect(page.getByRole("main")).toContainText("We asked 1,240 homes.");
});

test("a run is found in the graph and the archive, and its comparison outlives its sibling", async ({
  page,
  product,
}) => {
  const [first, second] = [{ method: "rapid-answer" }, { method: "rapid-answer", model: "none" }];
  const { id, a, b } = await product.call<Compared>("/api/comparisons", { question: QUESTION, a: first, b: second });
  await expect.poll(async () => (await product.call<Compared>(`/api/comparisons/${id}`)).diff).not.toBeNull();

  await page.goto("/graph");
  await page.getByRole("combobox", { name: "Run" }).selectOption(b.run);
  await page.getByRole("searchbox", { name: "Search the graph" }).fill("310 homes");
  const claims = page.locator(".node[data-kind=claim]");
  await expect(claims.filter({ hasNotText: "310 homes" })).toHaveCount(0);
  await claims.first().click();
  await button(page, "Add to the canvas").click();
  await page.getByRole("menuitem", { name: "Note…" }).click();
  await page.getByRole("textbox", { name: "Text" }).fill("Who paid for it?");
  await button(page, "Add").click();
  const note = button(page, /^Note Who paid for it/i);
  await expect(note).toHaveAttribute("aria-pressed", "true");
  await button(page, "Focus everyone on it").click();
  await expect(note).toHaveAttribute("data-focused", "true");
  await expectAccessible(page);

  product.command(["call", "runs.delete", JSON.stringify({ id: a.run })]);
  product.command(["runs", "archive", b.run]);
  await page.goto(`/compare/${id}`);
  await expect(page.getByText("This run has been deleted")).toBeVisible();
  await expect(page.getByRole("group", { name: "Run B" })).toContainText("94% of lead");
  await page.goto("/runs?text=tessel");
  await expect(page.getByRole("listitem").filter({ hasText: QUESTION })).toContainText("Archived");
});
