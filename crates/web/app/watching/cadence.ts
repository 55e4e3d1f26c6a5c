// The cron patterns that can be put into words.

const DAYS = {
  MON: "Monday",
  TUE: "Tuesday",
  WED: "Wednesday",
  THU: "Thursday",
  FRI: "Friday",
  SAT: "Saturday",
  SUN: "Sunday",
};

export const REPEATS: Record<string, string> = {
  hourly: "Every hour",
  "* * *": "Every day",
  "* * MON-FRI": "Every weekday",
  ...Object.fromEntries(Object.entries(DAYS).map(([day, name]) => [`* * ${day}`, `Every ${name}`])),
  "1 * *": "On the first of each month",
  custom: "By a cron pattern",
};

const HOURLY = "0 * * * *";

interface Cadence {
  /** A key of `REPEATS`. */
  repeat: string;
  /** `HH:MM`. */
  time: string;
}

export function cadenceOf(cron: string): Cadence {
  const [, minute = "", hour = "", repeat = ""] = /^(\d\d?) (\d\d?) (.+)$/.exec(cron) ?? [];
  if (Object.hasOwn(REPEATS, repeat)) return { repeat, time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` };
  return { repeat: cron === HOURLY ? "hourly" : "custom", time: "07:00" };
}

export const cronOf = ({ repeat, time }: Cadence) =>
  repeat === "hourly" ? HOURLY : `${time.split(":").map(Number).reverse().join(" ")} ${repeat}`;

export function inWords(cron: string) {
  const { repeat, time } = cadenceOf(cron);
  return repeat === "custom" ? cron : `${REPEATS[repeat] ?? ""}${repeat === "hourly" ? "" : ` at ${time}`}`;
}
