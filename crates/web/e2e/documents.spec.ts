import { button, choose, expect, expectAccessible, test, textFile } from "./studio";

const BRIDGE = textFile(
  "bridge.md",
  "# Sorrel Bridge\n\nThe Sorrel Bridge was designed by Ketta Works. It opened in 1932.\n",
);

test("uploads go into a collection, each with its own outcome, and the collection can be asked", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/400 .*name=broken\.pdf/);
  await page.goto("/library");
  await button(page, "New collection").click();
  await page.getByLabel("Name").fill("bridges");
  await button(page, "Add documents").click();
  await choose(page, "Choose files", [textFile("broken.pdf", "%PDF-1.4 and then nothing"), BRIDGE]);
  await expect(page.getByRole("list", { name: "Uploads" }).getByRole("listitem")).toHaveText([
    /broken\.pdf.*Not added/,
    /bridge\.md.*Added/,
  ]);
  await expect(page.getByText(/bridge\.md.*never cited/)).toBeVisible();
  await expectAccessible(page);

  await choose(page, "Choose files", [textFile("bridge.md", "# Tarn Viaduct\n\nThe viaduct has nine arches.\n")]);
  await button(page, "Keep both").click();
  await expect(page.getByText(/bridge \(2\)\.md.*never cited/)).toBeVisible();
  await button(page, "Dismiss broken.pdf").click();

  await button(page, "Ask it").click();
  await page.getByRole("textbox", { name: "Question" }).fill("Who designed the Sorrel Bridge?");
  await page.keyboard.press("Enter");
  await button(page, "Plan the research").click();
  await button(page, "Approve and run").click();
  await expect(page.getByRole("article")).toContainText("Ketta Works");

  await page.goto("/library/bridges");
  await page.getByRole("link", { name: "Sorrel Bridge" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "Ketta Works" })).toContainText(/Cited \d+ time/);
});

test("a file that is dropped on the question is what the run reads", async ({ page, expectedErrors }) => {
  expectedErrors.push(/400 .*name=empty\.md/);
  await page.goto("/");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([], "empty.md"));
    transfer.items.add(new File([text], "bridge.md"));
    return transfer;
  }, BRIDGE.buffer.toString());
  const question = page.getByRole("textbox", { name: "Question" });
  await question.dispatchEvent("drop", { dataTransfer });
  await expect(button(page, "Remove bridge.md")).toBeVisible();
  await expect(page.getByText("empty.md: the file is empty")).toBeVisible();
  await button(page, "Dismiss").click();
  await question.fill("Who designed the Sorrel Bridge?");
  await button(page, "Continue").click();
  await button(page, "Plan the research").click();
  await button(page, "Approve and run").click();
  await expect(page.getByRole("article")).toContainText("Ketta Works");
});

test("an audit marks up a pasted report", async ({ page, product }) => {
  const report = [
    "# Filters",
    `A Tessel filter for drinking water costs $85 ([shop](${product.web}/cost)).`,
    `The Tessel filter removed 49% of lead from drinking water ([trial](${product.web}/trial)).`,
    `It won a prize in Norway ([news](${product.web}/gone)).`,
    "## Outlook",
    "What comes next? The company sold 40,000 filters in 2023.",
  ];
  await page.goto("/audit");
  await page.getByLabel("Or paste it").fill(report.join("\n\n"));
  await expectAccessible(page);
  await button(page, "Check its citations").click();
  await expect(page.locator(".claim")).toHaveText([/\$85/, /49%.*Contradicted/, /Norway.*Unsupported.*Dead link/]);
  await expect(page.getByRole("heading", { name: "Outlook" })).toBeVisible();
  await expect(page.locator(".prose").last()).toHaveText(/^What comes next\? The company .* 2023\. No citation/);
  await expect(page.getByRole("article")).toContainText("No source could be read for 1 claim.");
  await expectAccessible(page);

  await button(page, "1 contradicted").click();
  const panel = page.getByRole("complementary");
  await panel.getByRole("listitem").getByRole("button").press("Enter");
  await expect(panel).toBeFocused();
  await expect(panel.locator("mark")).toContainText("removed 94% of lead");
  await button(page, /1 dead link/).click();
  await expect(panel.getByRole("listitem")).toContainText(`${product.web}/gone`);
  await button(page, "Claims 3").click();
  await button(page, /Clear filters/).click();
  await panel.getByLabel("Liveness").selectOption("Dead link");
  await expect(panel.getByRole("listitem")).toHaveText([/Norway/]);
  await button(page, "Check again").click();
  await expect(page.getByText("Citing what could not be read: 1 sentence.")).toBeVisible();
});

test("rich text keeps its links, lists and tables in an audit", async ({ page, product }) => {
  const html = `<h1>Filters</h1><h2>Prices</h2>
    <ol start="3"><li>A Tessel filter for drinking water costs $85 (<a href="${product.web}/cost#:~:text=A Tessel">shop</a>).
      <ul><li>It was first sold in 1998.</li></ul></li></ol>
    <table><tr><th>Filter<th>Prize<tr><td>Tessel<td>Norway<sup><a href="${product.web}/gone">1</a></sup></table>`;
  await page.goto("/audit");
  await page.getByLabel("Or paste it").evaluate((field, markup) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/html", markup);
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, html);
  await button(page, "Check its citations").click();
  const report = page.getByRole("article");
  await expect(report.getByRole("heading", { name: "Prices", level: 3 })).toBeVisible();
  await expect(report.locator('ol > li[value="3"] > .claim')).toContainText("costs $85.");
  await expect(report.locator("ol ul > li")).toHaveText(/1998\. No citation/);
  await expect(report.getByRole("columnheader")).toHaveText(["Filter", "Prize", "Audit"]);
  await expect(report.getByRole("cell")).toHaveText(["Tessel", "Norway", /Unsupported.*Dead link/]);
  await expectAccessible(page);
});
