import type { Claim } from "../../api/types";
import { dotted, percent } from "../../lib/format";
import { Checkbox } from "../../ui/Form";
import { ClaimMark } from "../ClaimMark";
import { useRoom } from "../room";
import { Sums } from "../Sums";
import { ClaimActions } from "../teamwork/ClaimActions";
import { CommentsOn } from "../teamwork/Comments";
import { TickedBy } from "../TickedBy";

/** The claim under examination: its verdict, why, and the way to each thing that it rests on. */
export function ClaimCard({ claim }: { claim: Claim }) {
  const { run, claims, cited, citation: open, ownTicks, toggleTick, openQuote, select } = useRoom();
  return (
    <div className="claim-card" role="group" aria-label="Claim" tabIndex={0}>
      <div className="row">
        <ClaimMark claim={claim} />
        <span className="hint grow">{percent(claim.confidence)} confidence</span>
        <Checkbox
          label="Tick off"
          aria-keyshortcuts="x"
          checked={ownTicks.has(claim.id)}
          onChange={() => toggleTick(claim.id)}
        />
      </div>
      <p className="serif" dir="auto">
        {claim.text}
      </p>
      <p className="hint" dir="auto">
        {dotted(claim.reason, ...claim.remarks)}
      </p>
      <Sums claim={claim} />
      {run.needs
        .filter((need) => need.claims.includes(claim.id))
        .map(({ text }, index) => (
          <p key={index} className="hint" dir="auto">
            <span className="tag">Asked</span> {text}
          </p>
        ))}
      <TickedBy claim={claim.id} />
      <ClaimActions key={claim.id} claim={claim} />
      {claim.citations.length > 1 && (
        <div className="segments" role="group" aria-label="Quotes">
          {claim.citations.map((citation, index) => (
            <button
              key={index}
              type="button"
              aria-pressed={citation === open}
              onClick={() => openQuote(citation, claim)}
            >
              Quote {index + 1} · source {cited.get(citation.source)}
            </button>
          ))}
        </div>
      )}
      {claim.premises
        .flatMap((id) => claims.get(id) ?? [])
        .map((premise) => (
          <button key={premise.id} type="button" className="premise" onClick={() => select(premise)}>
            <span className="tag">Rests on</span> {premise.text} <ClaimMark claim={premise} />
          </button>
        ))}
      <CommentsOn claim={claim} />
    </div>
  );
}
