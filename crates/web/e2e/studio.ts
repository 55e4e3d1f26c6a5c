// What every browser test has: a product of its own, and a watch on the console and on where the page connects.

import AxeBuilder from "@axe-core/playwright";
import { type Download, type Page, test as base, expect } from "@playwright/test";
import { readFile } from "node:fs/promises";
import { type Product, startProduct } from "./product";

export { expect };

/** The stage's pages answer it. */
export const QUESTION = "Does the Tessel filter remove lead from drinking water?";

interface Fixtures {
  accounts: boolean;
  product: Product;
  /** Chromium logs each failed request as an error. A test that means one to fail adds its pattern here. */
  expectedErrors: RegExp[];
}

export const test = base.extend<Fixtures>({
  accounts: [false, { option: true }],
  product: async ({ accounts }, use) => {
    const product = await startProduct({ accounts });
    await use(product);
    await product.stop();
  },
  baseURL: ({ product }, use) => use(product.url),
  expectedErrors: [
    async ({ page, product }, use) => {
      const [expected, errors]: [RegExp[], string[]] = [[], []];
      page.on(
        "console",
        (message) => message.type() === "error" && errors.push(`${message.text()} ${message.location().url}`),
      );
      page.on("pageerror", (error) => errors.push(String(error)));
      page.on(
        "request",
        (request) =>
          new URL(request.url()).origin === new URL(product.url).origin || errors.push(`asked for ${request.url()}`),
      );
      await use(expected);
      expect(errors.filter((error) => !expected.some((pattern) => pattern.test(error)))).toEqual([]);
    },
    { auto: true },
  ],
});

/** Once it has loaded, the screen has nothing that axe calls serious, and does not scroll sideways. */
export async function expectAccessible(page: Page) {
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  // Legacy mode saves opening a second page, and differs only for frames, of which there are none.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary ?? ""}`)),
  ).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });

export const textFile = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

export async function choose(page: Page, buttonName: string, files: ReturnType<typeof textFile>[]) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, buttonName).click()]);
  await chooser.setFiles(files);
}

export async function downloadBy(page: Page, buttonName: string): Promise<{ download: Download; text: string }> {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, buttonName).click()]);
  return { download, text: await readFile(await download.path(), "utf8") };
}
