import { useLayoutEffect, useRef } from "react";
import type { DocumentDetail } from "../api/types";
import { counted, dotted } from "../lib/format";
import { useQueryString } from "../lib/hooks";
import { aroundBestLine } from "./hits";

/**
 * A book has thousands of passages, so the browser guesses the height of those that are far from view. A wrong guess
 * next to the one that is sought would push it away once it was corrected, so this many on each side are always laid out.
 */
const NEAR = 60;

/** A document's passages, open at the one that holds the byte `at`. */
export function Passages({ detail: { title, passages }, at }: { detail: DocumentDetail; at: string | null }) {
  const sought = at === null ? -1 : passages.findLastIndex(({ start }) => start <= Number(at));
  const words = useQueryString()[0].get("q") ?? "";
  const ref = useRevealed(sought);
  return (
    <ol className="passages">
      {passages.map(({ start, text, heading, page, citations }, index) => (
        <li
          key={start}
          ref={index === sought ? ref : undefined}
          aria-current={index === sought || undefined}
          data-near={(sought >= 0 && Math.abs(index - sought) <= NEAR) || undefined}
        >
          <p className="hint">
            {dotted(
              heading !== passages[index - 1]?.heading && heading !== title && heading,
              page !== null && `page ${page}`,
            )}{" "}
            {citations > 0 && <span className="tag accent">Cited {counted(citations, "time")}</span>}
          </p>
          <p className="serif" dir="auto">
            {index === sought ? <Marked text={text} words={words} /> : text}
          </p>
        </li>
      ))}
    </ol>
  );
}

function Marked({ text, words }: { text: string; words: string }) {
  const [before, line, after] = aroundBestLine(text, words);
  return (
    <>
      {before}
      {line && <mark>{line}</mark>}
      {after}
    </>
  );
}

/** Scrolls to the element that has this ref, when `sought` changes and when a link to it is followed again. */
function useRevealed(sought: number) {
  const ref = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    const reveal = () => {
      ref.current?.scrollIntoView({ block: "start" });
      ref.current?.querySelector("mark")?.scrollIntoView({ block: "nearest" });
    };
    let frame = 0;
    // A screen goes to its top when it opens, so this waits a frame. A font that comes late changes every height.
    const revealSoon = () => {
      frame = requestAnimationFrame(() => {
        reveal();
        void document.fonts.ready.then(reveal);
      });
    };
    revealSoon();
    addEventListener("pushState", revealSoon);
    return () => {
      cancelAnimationFrame(frame);
      removeEventListener("pushState", revealSoon);
    };
  }, [sought]);
  return ref;
}
