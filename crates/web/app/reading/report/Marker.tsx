import type { Citation, Claim } from "../../api/types";
import { dotted, percent, place } from "../../lib/format";
import { QuoteMarker } from "../../ui/QuoteMarker";
import { VerdictMark } from "../../ui/Verdict";
import { alarm } from "../citations";
import { ClaimMark } from "../ClaimMark";
import { useRoom } from "../room";
import { Sums } from "../Sums";

interface Props {
  /** All from one page of one source. */
  citations: [Citation, ...Citation[]];
  claim?: Claim;
}

/** A citation in a report, which opens its source in the panel. */
export function Marker({ citations, claim }: Props) {
  const { sources, cited, openQuote, translated } = useRoom();
  const [first] = citations;
  const source = sources.get(first.source);
  if (!source) return null;
  const page = first.page && (translated("text.page", { page: first.page }) ?? `p. ${first.page}`);
  const part = page ?? (source.abstract_only && (translated("text.abstract") ?? "abstract"));
  const label = [cited.get(source.id), part].filter(Boolean).join(", ");
  return (
    <>
      <QuoteMarker label={label} onOpen={() => openQuote(first, claim)}>
        {claim && (
          <p className="row">
            <ClaimMark claim={claim} />
            <span className="hint">{percent(claim.confidence)} confidence</span>
          </p>
        )}
        {citations.map(({ start, quote }) => (
          <blockquote key={start} dir="auto">
            {quote}
          </blockquote>
        ))}
        <p className="hint clip">{dotted(source.title, place(source.url))}</p>
      </QuoteMarker>
      {alarm(source) && <span className="tag bad">{alarm(source)}</span>}
    </>
  );
}

/** The small sign of the writer's own reasoning. It shows the premises, and opens the claim in the panel. */
export function InferenceMarker({ claim }: { claim: Claim }) {
  const { claims, select } = useRoom();
  const sign = <VerdictMark verdict="inference" word="" />;
  return (
    <QuoteMarker label="Inference" sign={sign} onOpen={() => select(claim)}>
      <p className="row">
        <ClaimMark claim={claim} />
        <span className="hint">{claim.reason}</span>
      </p>
      {claim.premises.map((id) => (
        <blockquote key={id} dir="auto">
          {claims.get(id)?.text}
        </blockquote>
      ))}
    </QuoteMarker>
  );
}

/** The sign of a figure that was worked out. It shows the sum, and opens the claim in the panel. */
export function SumMarker({ claim }: { claim: Claim }) {
  const { select } = useRoom();
  return (
    <QuoteMarker label="Sum" sign="=" onOpen={() => select(claim)}>
      <Sums claim={claim} />
    </QuoteMarker>
  );
}
