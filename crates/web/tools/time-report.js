// Times a report in Chromium, for `benchmarks/run room`. Given the report's address and its number of claims, it prints
// one line of JSON: how long each opening took, and each frame of one scroll from end to end, in milliseconds.

import { chromium } from "@playwright/test";
import { chromium as executablePath } from "./chromium.js";

const OPENINGS = 5;
const PIXELS_A_FRAME = 60;

const [url = "", claims = "0"] = process.argv.slice(2);

/**
 * In the page: the time from the start of its navigation until the frame that has all its claims has been drawn.
 * @param {number} count
 */
async function opened(count) {
  const frame = () => new Promise(requestAnimationFrame);
  while (document.querySelectorAll(".report .claim").length < count) {
    if (performance.now() > 30_000) throw new Error("the report did not open");
    await frame();
  }
  await frame();
  return performance.now();
}

/**
 * In the page: the length of each frame on the way to its end.
 * @param {number} pixels
 */
async function scrolled(pixels) {
  const frames = [];
  let before = await new Promise(requestAnimationFrame);
  for (let top = 0; top < document.documentElement.scrollHeight - innerHeight; top += pixels) {
    scrollTo(0, top);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - before);
    before = now;
  }
  return frames;
}

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-background-networking"] });
try {
  const [openings, frames] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (let pass = 1; pass <= OPENINGS; pass += 1) {
    // Each new page has an empty cache, so its scripts and fonts are fetched too.
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(url, { waitUntil: "commit" });
    openings.push(await page.evaluate(opened, Number(claims)));
    if (pass === OPENINGS) frames.push(...(await page.evaluate(scrolled, PIXELS_A_FRAME)));
    await page.close();
  }
  console.log(JSON.stringify({ openings, frames }));
} finally {
  await browser.close();
}
