import { place } from "../lib/format";
import type { Trace } from "./trace";

const LATEST_PASSAGES = 2;

/** The best that a worker or a section has found lately, in the sources' own words. */
export function Passages({ of, trace }: { of: string; trace: Trace }) {
  return [...(trace.found.get(of) ?? [])].slice(-LATEST_PASSAGES).map(([quote, url]) => (
    <figure key={quote} className="found">
      <blockquote dir="auto">{quote}</blockquote>
      <figcaption className="hint clip">Found in {trace.pages.get(url) ?? place(url)}</figcaption>
    </figure>
  ));
}
