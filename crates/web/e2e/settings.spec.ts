import type { Run } from "../app/api/types";
import { ADMIN } from "./product";
import { CLIENT, type Person, startProvider } from "./provider";
import { QUESTION, button, expect, expectAccessible, test } from "./studio";

test.describe("with accounts", () => {
  test.use({ accounts: true });

  test("a provider logs in those who were added or listed, and nobody else", async ({
    page,
    context,
    product,
    expectedErrors,
  }) => {
    const provider = await startProvider(new URL("/login", product.url).href);
    expectedErrors.push(/401 /, new RegExp(`asked for ${provider.issuer}/`));
    await page.request.post("/api/session", { data: ADMIN });
    await page.goto("/settings/sign-on");
    await page.getByLabel("Issuer").fill(provider.issuer);
    await page.getByLabel("Client ID").fill(CLIENT.client_id);
    await page.getByLabel("This server’s address").fill(product.url);
    await page.getByLabel("Domains").fill("example.org");
    await button(page, "Save").click();
    await button(page, "Add RESEARCHX_OIDC_CLIENT_SECRET").click();
    await page.getByRole("dialog").getByLabel("Key").fill(CLIENT.client_secret);
    await button(page, "Store the key").click();
    await expect(button(page, "Replace RESEARCHX_OIDC_CLIENT_SECRET")).toBeVisible();
    await expectAccessible(page);

    await page.goto("/settings/users");
    await button(page, "Add a user").click();
    await page.getByRole("dialog").getByLabel("Name").fill("grace");
    await page.getByLabel("Email address").fill("Grace@guest.example");
    await button(page, "Add").click();
    await expect(button(page, "More for grace")).toBeVisible();
    await button(page, "More for ada").click();
    await page.getByRole("menuitem", { name: "Disable…" }).click();
    await expect(page.getByRole("dialog")).toContainText("Disable your own account?");

    const logIn = async (sub: string, email: string, more: Partial<Person> = {}) => {
      provider.vouchFor({ sub, email, email_verified: true, ...more });
      await context.clearCookies();
      await page.goto("/settings/account");
      await button(page, "Log in with single sign-on").click();
    };
    const expectAccount = async (name: string) => {
      await expect(page.getByRole("heading", { name: "Your account" })).toBeVisible();
      await expect(page.getByLabel("Name", { exact: true })).toHaveValue(name);
    };
    const refusal = page.getByRole("alert");
    await logIn("1", "grace@guest.example", { email_verified: false });
    await expect(refusal).toContainText("no verified email address");
    await expectAccessible(page);
    await logIn("1", "grace@guest.example");
    await expectAccount("grace");
    await logIn("1", "hopper@elsewhere.example");
    await expectAccount("grace");
    await logIn("2", "grace@guest.example");
    await expect(refusal).toContainText("bound to someone else");
    await logIn("3", "alan@example.org");
    await expectAccount("alan@example.org");
    await logIn("4", "eve@not-example.org");
    await expect(refusal).toContainText("no account for eve@not-example.org");
    await page.goto("/login?code=any&state=of-another-tab");
    await expect(refusal).toContainText("not begun in this browser tab");
    provider.stop();
  });
});

test("settings tell the truth in the screen's own words", async ({ page, product, expectedErrors }) => {
  expectedErrors.push(/400 .*\/api\/schedules$/);
  const main = page.getByRole("main");
  const model = page.getByRole("listitem").filter({ hasText: "Chat model" });
  await page.goto("/settings");
  await expect(model).toContainText("Not tested yet");
  await expect(main).not.toContainText("Ready");
  await model.getByRole("link", { name: "Test it" }).click();
  await button(page, "Test").click();
  await expect(page.getByRole("list", { name: "Test results" })).toContainText("Works");
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(model).toContainText("Ready");
  await expectAccessible(page);

  await page.goto("/settings/models");
  await button(page, "Choose a model").click();
  await page.getByRole("combobox", { name: "Provider" }).selectOption("Any OpenAI-compatible server");
  await page.getByLabel("Address").fill(`${product.web}/nothing-here`);
  await button(page, "List its models").click();
  await expect(page.getByRole("alert")).toContainText("404");
  await page.getByLabel("Address").fill(product.model);
  await expect(button(page, "Use this model")).toBeHidden();

  product.command(["config", "set", "features.research", "false"]);
  await page.goto("/settings");
  await expect(page.getByRole("alert")).toContainText("“Research” (Settings › All settings › Features) to On");
  await expect(main).not.toContainText("researchx config");
  product.command(["config", "set", "features.research", "true"]);
  await page.goto("/settings/all");
  await expect(page.getByLabel("Domains", { exact: true })).toHaveValue("");

  await page.goto("/schedules");
  await button(page, "New schedule").click();
  await page.getByRole("dialog").getByLabel("Question").fill(QUESTION);
  await page.getByLabel("Repeat").selectOption("By a cron pattern");
  await page.getByLabel("Pattern", { exact: true }).fill("0 7 30 2 *");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("names a date that never comes");
});

test("a double click, an empty field, Back and a lost server mislead nobody", async ({
  page,
  product,
  expectedErrors,
}) => {
  expectedErrors.push(/404 .*\/api\/tasks\//, /net::ERR_/);
  const { id } = JSON.parse(product.command(["tasks", "add", "Call the plumber", "--json"])) as { id: string };
  await page.goto(`/tasks/${id}`);
  await button(page, /^Delete /).dblclick();
  await button(page, "Delete").click();
  await expect(page).toHaveURL(/\/tasks$/);
  await page.goBack();
  await expect(page.getByRole("alert")).toContainText("There is no task");
  await expect(page.getByRole("main")).not.toContainText("Call the plumber");

  const run = await product.call<Run>("/api/runs", { question: QUESTION });
  await page.goto(`/runs/${run.id}`);
  const parts = page.getByRole("group", { name: /^Sub-question/ });
  await expect(parts.first()).toBeVisible();
  const proposed = await parts.count();
  await button(page, "Add a sub-question").dblclick();
  await expect(parts).toHaveCount(proposed + 1);
  await parts.last().getByLabel("Heading").fill("Price");
  await parts.last().getByLabel("Question").fill("What does it cost?");
  await button(page, "Approve and run").click();
  await expect(parts.last().getByLabel("Searches")).toBeFocused();
  await expect(parts.last()).toContainText("Give at least one search.");
  await expectAccessible(page);

  await button(page, "Undo edits").click();
  await product.direct("hold");
  await button(page, "Approve and run").click();
  await expect(button(page, "Pause")).toBeVisible();
  await product.stop();
  await expect(page.getByRole("main")).toContainText("Not known without a connection");
  await expect(page.locator(".spinner")).toHaveCount(0);
});
