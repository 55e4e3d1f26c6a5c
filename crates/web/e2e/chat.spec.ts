import type { Page } from "@playwright/test";
import { QUESTION, button, expect, expectAccessible, test } from "./studio";

async function say(page: Page, text: string) {
  await expect(button(page, "Send")).toBeVisible();
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.keyboard.press("Enter");
}

const tab = (page: Page, name: string) => page.getByRole("tab", { name });

test("a chat about a report outlives a reload, proves its quotes, and becomes a workspace with a plan", async ({
  page,
  product,
}) => {
  const run = await product.research({ question: QUESTION });
  await page.goto(`/runs/${run.id}`);
  await button(page, "Discuss").click();
  const messages = page.getByRole("log", { name: "Messages" });
  await expect(page.getByRole("link", { name: "Read the report" })).toBeVisible();

  await product.direct("hold");
  await say(page, "How much lead did the Tessel filter remove in the trial?");
  await expect(messages).toContainText("Writing and checking");
  await page.reload();
  await expect(button(page, "Stop")).toBeVisible();
  await product.direct("release");
  const citation = messages.locator(".claim", { hasText: "94%" }).getByRole("button", { name: /^Source/ });
  await expect(button(page, "Send")).toBeVisible();
  await citation.hover();
  await expect(page.getByRole("tooltip")).toContainText(/Supported.*94% of lead from drinking water/);
  await citation.click();
  await expect(page.getByRole("dialog").locator("mark")).toHaveText(/^The Tessel filter removed 94% of lead/);
  await page.keyboard.press("Escape");
  await expectAccessible(page);

  await page.getByRole("textbox", { name: "Message" }).fill("Half a thought");
  await button(page, "Fill the screen").click();
  await expect(page).toHaveURL(/\/chat\/\w+$/);
  await expect(page.getByRole("textbox", { name: "Message" })).toHaveValue("Half a thought");
  await tab(page, "Plan").click();
  await button(page, "Save as workspace").click();
  await page.getByLabel("Name").fill("Filters");
  await button(page, "Save").click();
  await expect(page.getByText("Nothing is planned yet")).toBeVisible();
  await expect(button(page, "Settings and account")).toHaveText("Filters");

  await tab(page, "Conversation").click();
  await expect(citation).toBeVisible();
  await say(page, "Task: Order cartridges");
  await expect(page.getByRole("group", { name: "Make a task" }).getByRole("button", { name: "Undo" })).toBeVisible();
  await tab(page, "Plan").click();
  await button(page, "Add to the plan").click();
  await page.getByRole("menuitem", { name: "Task" }).click();
  await page.getByLabel("Title").fill("Test the tap");
  await button(page, "Make the task").click();
  await button(page, "Close “Test the tap”").click();
  await expect(button(page, "Reopen “Test the tap”")).toBeVisible();
  await expect(button(page, "Close “Order cartridges”")).toBeVisible();
  await expectAccessible(page);

  await tab(page, "Conversation").click();
  await button(page, "Undo").click();
  await expect(messages).toContainText("Undone");
  await tab(page, "Plan").click();
  await expect(page.getByRole("tabpanel").getByRole("link")).toHaveText(["Test the tap"]);

  await tab(page, "Conversation").click();
  await product.direct("hold");
  await say(page, "Does the Tessel filter remove nitrates?");
  await expect(messages).toContainText("Writing and checking");
  await button(page, "Stop").click();
  await expect(messages).toContainText("Stopped.");
});

test("each mode sends its own values, and research that a model proposes waits for approval", async ({
  page,
  product,
}) => {
  await page.goto("/chat");
  let count = 0;
  const sent = async (text: string) => {
    const response = page.waitForResponse("**/messages");
    await say(page, text);
    await expect(page.getByRole("article")).toHaveCount(++count);
    return (await response).request().postDataJSON() as unknown;
  };
  const plain = { text: "Lead?", agent: null, reasoning_effort: null, open: [] };
  for (const mode of ["Quick", "Standard", "Thorough"]) {
    await button(page, mode).click();
    expect(await sent("Lead?")).toEqual({ ...plain, retrieval: { mode: mode.toLowerCase() } });
  }
  await button(page, "Advanced").click();
  await page.getByRole("slider", { name: "Query variants" }).fill("1");
  await page.getByRole("slider", { name: "Reranking" }).fill("0");
  await page.getByLabel("Reasoning effort").selectOption("High");
  await expect(button(page, "Custom")).toHaveAttribute("aria-pressed", "true");
  expect(await sent("Lead?")).toEqual({
    ...plain,
    reasoning_effort: "high",
    retrieval: { mode: "thorough", expand: 1, rerank: "off" },
  });
  await expect(page.getByRole("article").last()).toContainText("Custom");

  await button(page, "Quick").click();
  expect(await sent(`Research: ${QUESTION}`)).toHaveProperty("retrieval", { mode: "quick" });
  const card = page.getByRole("group", { name: "Start research" });
  await expect(card).toContainText(`"question": "${QUESTION}"`);
  expect(await product.call("/api/runs")).toMatchObject({ runs: [] });
  await expectAccessible(page);
  await button(page, "Approve").click();
  await card.getByRole("link", { name: "Review the plan" }).click();
  await expect(button(page, "Approve and run")).toBeVisible();
});
