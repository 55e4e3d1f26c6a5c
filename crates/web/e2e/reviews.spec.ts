import type { Page } from "@playwright/test";
import { ADMIN } from "./product";
import { button, choose, downloadBy, expect, expectAccessible, test, textFile } from "./studio";

const QUESTION = "Does moss paste reduce roof leaks?";
const TITLES = [
  "Roof leaks and moss paste",
  "Bees in dry towns",
  "Wasps in wet towns",
  "Tar on slate",
  "Moss paste in frost and snow",
  "Frost and snow on gutters",
];

const shown = (page: Page) => page.getByRole("article").getByRole("heading");
const open = (page: Page, name: string) => page.getByRole("tab", { name }).click();

async function start(page: Page, file: ReturnType<typeof textFile>, reviewers = "1") {
  await page.goto("/reviews");
  await choose(page, "Choose records", [file]);
  await expect(button(page, `Remove ${file.name}`)).toBeVisible();
  await page.getByLabel("The review’s question").fill(QUESTION);
  await page.getByLabel("Reviewers").selectOption(reviewers);
  await button(page, "Start screening").click();
}

test("records are screened by keyboard, one for each press, and the order learns from it", async ({ page }) => {
  const records = TITLES.map((title, id) =>
    JSON.stringify({ id: `r${id}`, title, abstract: "It is long. ".repeat(400) }),
  );
  await start(page, textFile("found.jsonl", records.join("\n")));
  await expect(shown(page)).toHaveText("Roof leaks and moss paste");
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await page.keyboard.press("Y");
  await expect(shown(page)).toHaveText("Moss paste in frost and snow");
  await expect(shown(page)).toBeInViewport();
  for (let repeats = 0; repeats < 4; repeats++) await page.keyboard.down("n");
  await page.keyboard.up("n");
  await expect(page.getByText("1 included · 1 excluded · 4 to go")).toBeVisible();
  await page.keyboard.press("u");
  await expect(shown(page)).toHaveText("Moss paste in frost and snow");
  await page.keyboard.press("y");
  await expect(page.getByText("2 included · 0 excluded")).toBeVisible();
  await page.reload();
  await expect(shown(page)).toHaveText("Frost and snow on gutters");
  await expectAccessible(page);
});

test("a screening that the browser holds moves to the server", async ({ page }) => {
  await page.goto("/");
  const uploaded = await page.request.post("/api/uploads?name=found.csv", {
    data: ["title", ...TITLES].join("\n"),
    headers: { "content-type": "application/octet-stream" },
  });
  const records = { name: "found.csv", ...((await uploaded.json()) as { file: string }) };
  const decisions = [
    { id: "1", included: true },
    { id: "2", included: false },
  ];
  const key = "researchx:screenings:local:personal";
  const held = JSON.stringify([{ id: "x", question: QUESTION, criteria: "", records, decisions }]);
  await page.evaluate(([key = "", held = ""]) => localStorage.setItem(key, held), [key, held]);
  await page.goto("/reviews");
  await page.getByRole("link", { name: QUESTION }).click();
  await open(page, "Full texts (1)");
  await expect(page.locator(".record-row")).toContainText("Roof leaks and moss paste");
  expect(await page.evaluate((key) => localStorage.getItem(key), key)).toBe("[]");
});

test.describe("with accounts", () => {
  test.use({ accounts: true });

  const TRIALS = { Alder: [7, 78, 17, 79], Birch: [12, 120, 30, 118] };
  const title = (author: string) => `Moss paste against roof leaks in the ${author} valley`;
  const entry = (author: string, title: string) =>
    `TY  - JOUR\nAU  - ${author}, A\nPY  - 2020\nTI  - ${title}\nAB  - ${title} was studied in a trial.\nER  - \n`;
  const report = ([author, [a, b, c, d]]: [string, number[]]) =>
    textFile(
      `${author}.md`,
      `# ${title(author)}\n\nRoofs were randomly allocated by sealed envelopes. Moss paste reduced roof leaks in ${author}.\n\n` +
        `| | Moss paste (n = ${b}) | Tar (n = ${d}) |\n|---|---|---|\n| Roofs that leaked | ${a} | ${c} |\n`,
    );

  async function screen(page: Page, includes: (title: string) => boolean) {
    for (const left of [2, 1, 0]) {
      await page.keyboard.press(includes(await shown(page).innerText()) ? "y" : "n");
      await expect(page.getByText(`${left} to go`)).toBeVisible();
    }
  }

  test("two people take a RIS file through a conflict and an extraction to a PDF", async ({
    page,
    browser,
    product,
  }) => {
    test.slow();
    const guest = { name: "grace", password: "a second long password" };
    product.command(["users", "add", guest.name], guest.password);
    product.command(["workspaces", "share", guest.name, "editor"]);
    const other = await (await browser.newContext({ baseURL: product.url })).newPage();
    await expect(await page.request.post("/api/session", { data: ADMIN })).toBeOK();
    await expect(await other.request.post("/api/session", { data: guest })).toBeOK();

    const records = [
      ...Object.keys(TRIALS).map((author) => entry(author, title(author))),
      entry("Dale", "Bees in moss"),
    ];
    await start(page, textFile("found.ris", records.join("")), "2");
    await expect(shown(page)).toBeVisible();
    await other.goto(page.url());
    await screen(other, (title) => title.includes("Alder"));
    await expect(page.getByText("grace has screened 3")).toBeVisible();
    await screen(page, (title) => title.includes("valley"));
    await expect(other.getByText("Cohen’s kappa 0.40")).toBeVisible();

    await open(page, "Conflicts (1)");
    await expect(page.locator(".record-row")).toContainText([/Birch.*grace excluded it.*ada included it/]);
    await expectAccessible(page);
    await button(page, "Settle: include").click();
    await open(page, "Full texts (2)");
    await choose(page, "Attach full texts", Object.entries(TRIALS).map(report));
    await expect(button(page, "Read")).toHaveCount(2);
    await open(other, "Full texts (2)");
    for (const person of [page, other]) {
      for (const left of [1, 0]) {
        await button(person, "Include").first().click();
        await expect(person.locator(".record-row")).toHaveCount(left);
      }
    }

    await open(page, "Numbers");
    await button(page, "Add an outcome").click();
    await page.getByLabel("Outcome", { exact: true }).fill("Roofs that leaked");
    await page.getByLabel("Treated arm").fill("Moss paste");
    await page.getByLabel("Control arm").fill("Tar");
    await button(page, "Add").click();
    for (const [author, values] of Object.entries(TRIALS)) {
      for (const [place, heading] of [
        "Moss paste: events",
        "Moss paste: total",
        "Tar: events",
        "Tar: total",
      ].entries()) {
        const cell = button(page, new RegExp(`^${author} 2020, ${heading}`));
        await cell.click();
        await page.getByRole("spinbutton").fill(String(values[place]));
        await button(page, "Confirm").click();
        await expect(cell.locator("[data-verdict=supported]")).toBeVisible();
      }
    }
    await expectAccessible(page);

    await open(page, "Risk of bias");
    await button(page, "Find the quotes").first().click();
    const domain = page.getByRole("region", { name: "Alder 2020: Randomisation process" });
    await expect(domain).toContainText("sealed envelopes");
    await domain.getByLabel("Judgement").selectOption("Low risk");
    await domain.getByRole("button", { name: "Save" }).click();
    await expect(domain).toContainText("Judged by ada");

    await open(page, "Results");
    await expect(page.getByText(/Random effects, k = 2\. Risk ratio: 0\.40/)).toBeVisible();
    await expectAccessible(page);
    await button(page, "Birch 2020").first().click();
    await expect(page.getByRole("dialog")).toContainText("Roofs that leaked | 12 | 30");
    await button(page, "Close").click();

    await button(page, "Write the report").click();
    await expect(page.locator(".prisma li").last()).toContainText("Studies included2");
    await button(page, "Export").click();
    const { download } = await downloadBy(page, "Download");
    await download.saveAs(test.info().outputPath("review.pdf"));
    const { text } = JSON.parse(product.command(["extract", test.info().outputPath("review.pdf"), "--json"])) as {
      text: string;
    };
    for (const part of ["Records screened", "Tar: events", "Forest plot", "Random effects"])
      expect(text).toContain(part);
    await other.context().close();
  });
});
