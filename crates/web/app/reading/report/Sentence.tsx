import { Check } from "lucide-react";
import type { MouseEvent } from "react";
import type { Claim } from "../../api/types";
import { Coded } from "../../ui/Notice";
import { byPlace } from "../citations";
import { ClaimMark } from "../ClaimMark";
import { GapTag } from "../GapTag";
import { useRoom } from "../room";
import { CommentMark } from "../teamwork/Comments";
import { InferenceMarker, Marker, SumMarker } from "./Marker";

/** `isRepeat` says that the claims stand elsewhere in the report too, which is where links to them lead. */
export function Sentences({ ids, isRepeat }: { ids: string[]; isRepeat?: boolean }) {
  const { claims, labelOf } = useRoom();
  const all = ids.flatMap((id) => claims.get(id) ?? []);
  const isQuote = (claim?: Claim) => claim !== undefined && labelOf(claim) === "quoted";
  return all.map((claim, index) => (
    // Quotes that follow one another are labelled once, after the last.
    <Sentence key={claim.id} claim={claim} isRepeat={isRepeat} endsQuote={isQuote(claim) && !isQuote(all[index + 1])} />
  ));
}

interface Props {
  claim: Claim;
  isRepeat?: boolean;
  endsQuote?: boolean;
}

/** A claim where it stands in the report. Unless it is supported, its verdict stands with it. */
export function Sentence({ claim, isRepeat, endsQuote }: Props) {
  const { run, claim: selected, select } = useRoom();
  const isQuoted = claim.verbatim && run.writer !== "extractive";
  return (
    <>
      <span
        id={isRepeat ? undefined : claim.id}
        className="claim"
        data-verdict={claim.verdict}
        aria-current={claim === selected || undefined}
        onClick={(event) => isPlainClick(event) && select(claim)}
      >
        <span className="claim-text">
          {isQuoted ? `“${claim.text}”` : claim.verbatim ? claim.text : <Coded text={claim.text} />}
        </span>
        <Marks claim={claim} endsQuote={endsQuote} />
      </span>{" "}
    </>
  );
}

/** A claim whose text is the row of a table that it stands in. */
export function RowClaim({ claim }: { claim: Claim }) {
  const isSelected = useRoom().claim === claim;
  return (
    <span id={claim.id} className="claim" data-verdict={claim.verdict} aria-current={isSelected || undefined}>
      <Marks claim={claim} />
    </span>
  );
}

/** A claim whose text is code, above a line that says where it is from. */
export function CodeClaim({ id, language }: { id: string; language: string | null }) {
  const { claims, claim: selected, select, translated } = useRoom();
  const claim = claims.get(id);
  if (!claim) return null;
  const origin =
    claim.citations.length === 0
      ? (translated("text.writers_own") ?? "The writer’s own")
      : claim.verbatim
        ? (translated("text.from") ?? "From")
        : (translated("text.adapted_from") ?? "Adapted from");
  return (
    <figure
      id={id}
      className="claim code"
      data-verdict={claim.verdict}
      aria-current={claim === selected || undefined}
      onClick={(event) => isPlainClick(event) && select(claim)}
    >
      <pre dir="ltr">{claim.text}</pre>
      <figcaption className="hint">
        {language && `${language} · `}
        {origin}
        <Marks claim={claim} />
      </figcaption>
    </figure>
  );
}

/** What follows a claim: its citations, and whatever else a reader must know of it. */
function Marks({ claim, endsQuote }: Props) {
  const { ticks, select } = useRoom();
  return (
    <>
      {byPlace(claim.citations).map((citations, index) => (
        <Marker key={index} citations={citations} claim={claim} />
      ))}
      {claim.verdict === "inference" ? (
        <InferenceMarker claim={claim} />
      ) : (
        (endsQuote === true || claim.verdict !== "supported" || claim.citations.length === 0) && (
          <button type="button" className="claim-verdict" onClick={() => select(claim)}>
            <ClaimMark claim={claim} />
          </button>
        )
      )}
      {claim.sums && <SumMarker claim={claim} />}
      <GapTag claim={claim} />
      {claim.remarks.length > 0 && <span className="claim-remarks"> {claim.remarks.join(" · ")}</span>}
      <CommentMark claim={claim} onOpen={() => select(claim)} />
      {ticks.has(claim.id) && <Check className="claim-tick" role="img" aria-label="Ticked off" />}
    </>
  );
}

/** The whole claim is a target for the pointer, unless that is on a marker or is selecting text. */
function isPlainClick({ target, currentTarget }: MouseEvent) {
  const isOwn = currentTarget.contains(target as Node) && !(target as Element).closest("button");
  return isOwn && getSelection()?.isCollapsed;
}
