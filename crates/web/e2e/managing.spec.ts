import { ADMIN } from "./product";
import { QUESTION, button, expect, expectAccessible, test } from "./studio";

test("a run is found by search, archived, and brought back from the audit log", async ({ page, product }) => {
  await product.research({ question: QUESTION });
  await page.goto("/runs");
  await button(page, /^More for/).click();
  await page.getByRole("menuitem", { name: "Archive" }).click();
  await expect(page.getByRole("link", { name: QUESTION })).toBeHidden();

  await page.goto("/settings/log");
  await button(page, /^Undo/).click();
  await expect(page.getByText("Undone")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "History" }).click();
  await expect(page.getByRole("link", { name: QUESTION })).toBeVisible();

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search" }).fill("310 homes");
  await expect(page.getByRole("listbox").getByRole("option", { selected: true })).toContainText("Claim");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page.locator("mark")).toContainText("310 homes");
});

test("each slot can be tested, and an override outranks the probe", async ({ page }) => {
  for (const slot of ["search", "storage", "memory", "secrets", "models"]) {
    await page.goto(`/settings/${slot}`);
    await button(page, "Test").click();
    await expect(page.getByRole("list", { name: "Test results" })).toContainText(slot === "memory" ? "Off" : "Works");
  }
  const limits = page.getByRole("group", { name: "Probed limits" });
  await expect(limits).toContainText("16,384 tokens, probed");
  await page.getByLabel("Context, in tokens").fill("8000");
  await Promise.all([
    page.waitForResponse((response) => response.request().method() === "PATCH"),
    page.keyboard.press("Enter"),
  ]);
  await button(page, "Test").click();
  await expect(limits).toContainText("8,000 tokens, configured");
  await expectAccessible(page);
});

test("a model is chosen by its server's address, and a bad setting is refused in words", async ({
  page,
  product,
  expectedErrors,
}) => {
  expectedErrors.push(/400 .*\/api\/config$/);
  await page.goto("/settings/models");
  await button(page, "Use none").click();
  await expect(button(page, "Use none")).toBeHidden();
  await button(page, "Choose a model").click();
  await page.getByRole("combobox", { name: "Provider" }).selectOption("Any OpenAI-compatible server");
  await page.getByLabel("Address").fill(product.model);
  await button(page, "List its models").click();
  await button(page, "Use this model").click();
  await expect(button(page, "Use none")).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.getByLabel("Calls at once").fill("many");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("“Calls at once” (Settings › Models): must be a whole number");
});

test("what is not there says so", async ({ page, expectedErrors }) => {
  expectedErrors.push(/404 .*\/api\/runs\/zzzzzzzz$/);
  await page.goto("/nowhere");
  await expect(page.getByText("There is no page at this address")).toBeVisible();
  await page.goto("/runs/zzzzzzzz");
  await expect(page.getByRole("alert")).toContainText("zzzzzzzz");
  await page.goto("/tasks");
  await expect(page.getByText("No open tasks")).toBeVisible();
  await expectAccessible(page);
});

test("the page stands in for no missing file or route, and is compressed only for those who ask", async ({
  request,
}) => {
  expect((await request.get("/assets/gone.js")).status()).toBe(404);
  expect(await (await request.get("/api/nowhere")).json()).toMatchObject({ error: { code: "NOT_FOUND" } });
  const encoding = async (accepted: string) =>
    (await request.get("/runs", { headers: { "accept-encoding": accepted } })).headers()["content-encoding"];
  expect([await encoding("br, gzip;q=0.5"), await encoding("gzip;q=0"), await encoding("identity")]).toEqual([
    "gzip",
    undefined,
    undefined,
  ]);
});

test.describe("with accounts", () => {
  test.use({ accounts: true });

  test("a login leads to the address that was asked for, and a logout ends it", async ({
    page,
    product,
    expectedErrors,
  }) => {
    expectedErrors.push(/401 /);
    await page.goto("/settings/tokens");
    await page.getByLabel("Name").fill(ADMIN.name);
    await page.getByLabel("Password").fill("not the password");
    await button(page, "Log in").click();
    await expect(page.getByRole("alert")).toContainText("password is wrong");
    await expectAccessible(page);
    await page.getByLabel("Password").fill(ADMIN.password);
    await button(page, "Log in").click();

    await expect(button(page, "Create the token")).toBeVisible();
    await page.getByLabel("Name").fill("ci");
    await button(page, "Create the token").click();
    const authorization = `Bearer ${await page.getByLabel("Its secret").inputValue()}`;
    expect((await fetch(new URL("/api/runs", product.url), { headers: { authorization } })).status).toBe(200);
    await expectAccessible(page);

    await button(page, "Settings and account").click();
    await page.getByRole("menuitem", { name: "Log out ada" }).click();
    await page.waitForURL("/login");
    await page.goto("/runs");
    await expect(button(page, "Log in")).toBeVisible();
  });
});
