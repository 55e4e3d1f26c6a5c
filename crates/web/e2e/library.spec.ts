import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Conversation, OpenedPage } from "../app/api/types";
import { QUESTION, button, expect, expectAccessible, test } from "./studio";

/** Short lines make passages that are far taller than the browser guesses. */
const POEM = Array.from({ length: 900 }, (_, line) =>
  line === 700 ? "Phlebas the Phoenician sleeps." : `The tide turns at hour ${line}.`,
).join("\n\n");

test("a folder goes into a collection of any name, where a document is found, moved and discussed", async ({
  page,
  product,
  expectedErrors,
}) => {
  const outputPath = (...parts: string[]) => test.info().outputPath(...parts);
  expectedErrors.push(/400 .*broken\.pdf/);
  const files = {
    "notes.md": `# The poem\n\n${POEM}`,
    "2024/notes.md": "# Minutes\n\nThe board met twice.",
    "2024/broken.pdf": "%PDF-1.4 and then nothing",
    "photo.png": "Not a document.",
    ".drafts/secret.md": "# Hidden\n\nIt stays out.",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(outputPath("papers", name)), { recursive: true });
    writeFileSync(outputPath("papers", name), text);
  }
  await page.goto("/library");
  await button(page, "New collection").click();
  await page.getByLabel("Name").fill("R&D 2024/25");
  await button(page, "Add documents").click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Choose a folder").click()]);
  await chooser.setFiles(outputPath("papers"));
  const uploads = page.getByRole("list", { name: "Uploads" }).getByRole("listitem");
  await expect(uploads).toHaveText([/papers › 2024 › broken\.pdf.*Not added/, /notes\.md.*Added/, /notes\.md.*Added/]);
  expect(await product.call("/api/library")).toMatchObject({ collections: [{ name: "R&D 2024/25", documents: 2 }] });
  await page.reload();
  await button(page, "Dismiss papers › 2024 › broken.pdf").click();
  await expect(uploads).toHaveCount(0);

  await page.getByLabel("Search this collection").fill("Phlebas Phoenician");
  const hit = page.getByRole("list", { name: "Results" }).getByRole("link", { name: "The poem" });
  await expect(hit).toBeVisible();
  await expectAccessible(page);
  await hit.click();
  await expect(page.locator("mark")).toHaveText("Phlebas the Phoenician sleeps.");
  await expect(page.locator("mark")).toBeInViewport();

  await button(page, "Move to collection…").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Q&A");
  await button(page, "Move").click();
  await page.getByRole("link", { name: "Q&A" }).click();
  await button(page, "More for “The poem”").click();
  await page.getByRole("menuitem", { name: "Add to chat" }).click();
  await expect(page.getByRole("heading", { name: "About: The poem" })).toBeVisible();
  await expect(button(page, "Remove Q&A")).toBeVisible();
});

test("a chat keeps its open collection when it fills the screen, and takes that and its tasks to a workspace", async ({
  page,
  product,
}) => {
  product.command(["library", "add", `${product.web}/trial`, "--collection", "trials"]);
  await product.call("/api/tasks", { title: "Stay behind" });
  await page.goto("/library/trials");
  await page.locator("#research").click();
  await expect(button(page, "Remove trials")).toBeVisible();
  await button(page, "Fill the screen").click();
  await expect(page).toHaveURL(/\/chat$/);
  await page.getByRole("textbox", { name: "Message" }).fill(QUESTION);
  const sent = page.waitForResponse("**/messages");
  await page.keyboard.press("Enter");
  expect((await sent).request().postDataJSON()).toMatchObject({ open: [{ kind: "collection", collection: "trials" }] });
  await expect(button(page, "Remove trials")).toBeVisible();

  await page.getByRole("tab", { name: "Plan" }).click();
  await button(page, "Add to the plan").click();
  await page.getByRole("menuitem", { name: "Task" }).click();
  await page.getByLabel("Title").fill("Test the tap");
  const noted = page.waitForResponse((response) => response.request().method() === "PATCH");
  await button(page, "Make the task").click();
  expect(((await (await noted).json()) as Conversation).planned).toHaveLength(1);
  await button(page, "Save as workspace").click();
  await page.getByLabel("Name").fill("Filters");
  await button(page, "Save").click();
  await expect(button(page, "Settings and account")).toHaveText("Filters");
  await expect(page.getByRole("tabpanel").getByRole("link")).toHaveText(["Test the tap"]);
  expect(product.command(["tree"])).toContain("→ trials (alias)");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 340, height: 700 }, hasTouch: true });

  test("a note, a page and a PDF's highlight can all be read", async ({ page, product }) => {
    const text = "## Visit\n\n- [x] **Call**\n\n![plant](https://example.org/a.png) <img src=x>\n\n|A|B|\n|-|-|\n|1|2|";
    await product.call("/api/notes", { title: "Trip", text });
    await page.goto("/workspace/notes");
    await expect(page.getByRole("heading", { name: "Visit", level: 3 })).toBeVisible();
    await expect(page.getByRole("cell")).toHaveText(["1", "2"]);
    await expect(page.getByRole("main")).toContainText("Image: plant <img src=x>");
    await expect(page.locator("main img")).toHaveCount(0);
    await expectAccessible(page);

    // No page of the stage has a link or a table.
    const url = `${product.web}/trial`;
    const linking: OpenedPage = {
      ...(await product.call<OpenedPage>(`/api/reader?${new URLSearchParams({ url })}`)),
      text: "Prices\n\nPart | Cost\n\nFilter | see",
      blocks: [
        { kind: { heading: 2 }, range: { start: 0, end: 6 } },
        { kind: "table_row", range: { start: 8, end: 19 } },
        { kind: "table_row", range: { start: 21, end: 33 } },
      ],
      header_rows: [8],
      links: [{ range: { start: 30, end: 33 }, url: `${product.web}/cost` }],
    };
    await page.route("**/api/reader?*", (route) => route.fulfill({ json: linking }), { times: 1 });
    await page.goto(`/read?${new URLSearchParams({ url })}`);
    await button(page, "Read").tap();
    await expect(page.getByRole("heading", { name: "Prices" })).toBeVisible();
    await expect(page.getByRole("columnheader")).toHaveText(["Part", "Cost"]);
    await expectAccessible(page);
    await page.getByRole("link", { name: "see", exact: true }).tap();
    await expect(page.getByRole("article")).toContainText("costs $85");
    expect(await product.call("/api/library")).toMatchObject({ collections: [] });

    const question = "How many metres above the sea does the Marrow lighthouse stand?";
    await page.goto(`/runs/${(await product.research({ question, model: "none" })).id}`);
    await page
      .locator(".claim", { hasText: "41 metres" })
      .getByRole("button", { name: /^Source/ })
      .first()
      .tap();
    await expect(page.locator(".pdf-page mark")).toBeInViewport({ ratio: 0.99 });
  });
});
