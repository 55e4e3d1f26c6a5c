// The first test of `research.spec.ts`, in Firefox and by the keyboard.

import { expect, test } from "@playwright/test";
import { firefox } from "../../tools/firefox.js";
import { startProduct } from "../product";
import { QUESTION } from "../studio";
import { ENTER, type Tab, withFirefox } from "./bidi";

/** Waits for an element that takes the focus. `find` is an expression that gives it. */
async function focus(tab: Tab, find: string) {
  const attempt = `{ const element = ${find}; element?.focus(); document.activeElement === element }`;
  await expect.poll(() => tab.evaluate(attempt), { message: find }).toBe(true);
}

async function press(tab: Tab, name: string) {
  await focus(tab, `[...document.querySelectorAll("button")].find((one) => one.textContent.trim() === "${name}")`);
  await tab.type(ENTER);
}

const textOf = (tab: Tab, selector: string) =>
  expect.poll(() => tab.evaluate(`document.querySelector("${selector}")?.innerText ?? ""`), { message: selector });

test("a question becomes a report in Firefox", async () => {
  test.skip(!firefox, "Firefox is not installed");
  const product = await startProduct({ accounts: false });
  await withFirefox(firefox ?? "", async (tab) => {
    await tab.goto(product.url);
    await textOf(tab, "main").toMatch(/What works now/i);
    await focus(tab, `document.querySelector("textarea[aria-label=Question]")`);
    await tab.type(QUESTION);
    await press(tab, "Continue");

    await textOf(tab, ".method:has(:checked)").toMatch(/Suggested/i);
    await press(tab, "Plan the research");
    await press(tab, "Approve and run");

    await textOf(tab, "article").toContain("removed 94% of lead");
    expect(await tab.evaluate("document.documentElement.scrollWidth <= innerWidth")).toBe(true);
    expect(tab.errors).toEqual([]);
  }).finally(() => product.stop());
});
