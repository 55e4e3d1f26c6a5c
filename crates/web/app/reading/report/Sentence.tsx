import { Check } from "lucide-react";
import type { MouseEvent } from "react";
import type { Claim } from "../../api/types";
import { VerdictMark } from "../../ui/Verdict";
import { byPlace } from "../citations";
import { GapTag } from "../GapTag";
import { useRoom } from "../room";
import { Marker } from "./Marker";

export function Sentences({ ids }: { ids: string[] }) {
  const { claims } = useRoom();
  return ids.flatMap((id) => claims.get(id) ?? []).map((claim) => <Sentence key={claim.id} claim={claim} />);
}

/** A claim where it stands in the report. Unless it is supported, its verdict stands with it. */
export function Sentence({ claim }: { claim: Claim }) {
  const { run, claim: selected, ticks, select } = useRoom();
  const isQuoted = claim.verbatim && run.writer !== "extractive";
  // The whole sentence is a target for the pointer. The keyboard has its markers.
  const onClick = ({ target, currentTarget }: MouseEvent) => {
    const isOwn = currentTarget.contains(target as Node) && !(target as Element).closest("button");
    if (isOwn && getSelection()?.isCollapsed) select(claim);
  };
  return (
    <>
      <span
        id={claim.id}
        className="claim"
        data-verdict={claim.verdict}
        aria-current={claim === selected || undefined}
        onClick={onClick}
      >
        <span className="claim-text">{isQuoted ? `“${claim.text}”` : claim.text}</span>
        {byPlace(claim.citations).map((citations, index) => (
          <Marker key={index} citations={citations} claim={claim} />
        ))}
        {(claim.verdict !== "supported" || claim.citations.length === 0) && (
          <button type="button" className="claim-verdict" onClick={() => select(claim)}>
            <VerdictMark verdict={claim.verdict} />
          </button>
        )}
        <GapTag claim={claim} />
        {claim.remarks.length > 0 && <span className="claim-remarks"> {claim.remarks.join(" · ")}</span>}
        {ticks.has(claim.id) && <Check className="claim-tick" role="img" aria-label="Ticked off" />}
      </span>{" "}
    </>
  );
}
