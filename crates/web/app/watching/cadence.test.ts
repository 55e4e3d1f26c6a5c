import { expect, test } from "vitest";
import { cadenceOf, cronOf, inWords } from "./cadence";

test.each([
  ["0 7 * * *", "Every day at 07:00"],
  ["5 18 * * MON", "Every Monday at 18:05"],
  ["30 0 1 * *", "On the first of each month at 00:30"],
  ["0 * * * *", "Every hour"],
])("%s is a preset, and survives an edit", (cron, words) => {
  expect(inWords(cron)).toBe(words);
  expect(cronOf(cadenceOf(cron))).toBe(cron);
});

test.each(["*/5 * * * *", "0 7 * 1 *", "@weekly"])("%s is shown as it is", (cron) => {
  expect([cadenceOf(cron).repeat, inWords(cron)]).toEqual(["custom", cron]);
});
