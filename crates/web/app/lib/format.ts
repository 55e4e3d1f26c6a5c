export const number = (value: number) => value.toLocaleString("en");

export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${number(count)} ${count === 1 ? noun : plural}`;

export const compact = (value: number) => value.toLocaleString("en", { notation: "compact" });

export const percent = (share: number) => `${Math.round(share * 100)}%`;

export const money = (amount: number) => (amount > 0 && amount < 0.01 ? "under $0.01" : `$${amount.toFixed(2)}`);

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** An identifier such as `not_retrieved` as words. */
export const humanised = (id: string) => capitalised(id.replace(/[_-]/g, " "));

export function duration(seconds: number): string {
  if (seconds < 59.5) return `${Math.max(1, Math.round(seconds))} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

export const size = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;

export const date = (at: string) => new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" });

export const moment = (at: string) =>
  new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function ago(at: string, now = Date.now()): string {
  const minutes = Math.floor((now - Date.parse(at)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h ago` : date(at);
}

export const isWebAddress = (url: string) => /^https?:\/\//i.test(url);

/** The site of a web address, or the name of a file. */
export function place(url: string): string {
  try {
    const { hostname, pathname } = new URL(url);
    return isWebAddress(url) ? hostname.replace(/^www\./, "") : decodeURIComponent(pathname.split("/").at(-1) ?? url);
  } catch {
    return url;
  }
}

/** The items of a list that was typed with commas or on several lines. */
export const items = (text: string, separator: RegExp = /[,\n]/) =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

/** The parts that are present, with dots between them. */
export const dotted = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join(" · ");

export const citedTimes = (count: number) => (count > 0 ? `cited ${counted(count, "time")}` : "never cited");
