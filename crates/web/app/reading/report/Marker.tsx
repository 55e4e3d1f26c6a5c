import { useId, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import type { Citation, Claim, Source } from "../../api/types";
import { dotted, percent, place } from "../../lib/format";
import { placeBy } from "../../ui/placement";
import { VerdictMark } from "../../ui/Verdict";
import { alarm } from "../citations";
import { useRoom } from "../room";

/** Long enough for the pointer to cross from the marker to its card. */
const LINGER_MS = 120;

interface Props {
  /** All from one page of one source. */
  citations: [Citation, ...Citation[]];
  claim?: Claim;
}

/** A source's number. It shows its quotes under the pointer or the focus, and opens the source when it is pressed. */
export function Marker({ citations, claim }: Props) {
  const { sources, cited, openQuote } = useRoom();
  const id = useId();
  const [anchor, setAnchor] = useState<HTMLElement>();
  const timer = useRef<number>(undefined);
  const [first] = citations;
  const source = sources.get(first.source);
  if (!source) return null;

  const show = (element?: HTMLElement) => {
    clearTimeout(timer.current);
    setAnchor(element);
  };
  const leave = () => (timer.current = window.setTimeout(show, LINGER_MS));
  const label = `${cited.get(source.id) ?? ""}${first.page ? `, p. ${first.page}` : source.abstract_only ? ", abstract" : ""}`;
  return (
    <>
      <span className="marker-join">
        {"\u2060"}
        <button
          type="button"
          className="marker"
          aria-label={`Source ${label}`}
          aria-describedby={anchor && id}
          onPointerEnter={({ pointerType, currentTarget }) => pointerType === "mouse" && show(currentTarget)}
          onPointerLeave={leave}
          onFocus={({ currentTarget }) => currentTarget.matches(":focus-visible") && show(currentTarget)}
          onBlur={() => show()}
          onKeyDown={() => show()}
          onClick={() => {
            show();
            openQuote(first, claim);
          }}
        >
          {label}
        </button>
      </span>
      {alarm(source) && <span className="tag bad">{alarm(source)}</span>}
      {anchor &&
        createPortal(
          <div onPointerEnter={() => show(anchor)} onPointerLeave={leave}>
            <QuoteCard id={id} anchor={anchor} source={source} citations={citations} claim={claim} />
          </div>,
          anchor.closest("main") ?? document.body,
        )}
    </>
  );
}

function QuoteCard({
  id,
  anchor,
  source,
  citations,
  claim,
}: Props & { id: string; anchor: HTMLElement; source: Source }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const follow = () => {
      if (ref.current) placeBy(ref.current, anchor.getBoundingClientRect());
    };
    follow();
    addEventListener("scroll", follow, true);
    return () => removeEventListener("scroll", follow, true);
  }, [anchor]);
  return (
    <div ref={ref} id={id} role="tooltip" className="quote-card">
      {claim && (
        <p className="row">
          <VerdictMark verdict={claim.verdict} />
          <span className="hint">{percent(claim.confidence)} confidence</span>
        </p>
      )}
      {citations.map(({ start, quote }) => (
        <blockquote key={start} dir="auto">
          {quote}
        </blockquote>
      ))}
      <p className="hint clip">{dotted(source.title, place(source.url))}</p>
    </div>
  );
}
