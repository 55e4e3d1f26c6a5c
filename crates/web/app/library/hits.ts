// From a search hit to its place in its document.

import { documentPath } from "./paths";

/** The address of a hit. It has the words that were sought, since a passage of verse can be taller than a screen. */
export const hitPath = (hit: { collection: string; url: string; start: number }, words: string) =>
  `${documentPath(hit.collection, hit.url, hit.start)}&${new URLSearchParams({ q: words })}`;

/** `text` before, inside and after the sentence or line that has the most of `words`. Long words count for more. */
export function aroundBestLine(text: string, words: string): [string, string, string] {
  const sought = [...new Set(words.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu))];
  let best = { score: 0, start: 0, end: 0 };
  for (const { 0: line, index } of text.matchAll(/\S.*?(?:[.!?](?=\s)|[。！？]|$)/gm)) {
    const score = sought.filter((word) => line.toLowerCase().includes(word)).join("").length;
    if (score > best.score) best = { score, start: index, end: index + line.length };
  }
  return [text.slice(0, best.start), text.slice(best.start, best.end), text.slice(best.end)];
}
