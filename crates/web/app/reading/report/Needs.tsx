import type { Run } from "../../api/types";
import { counted } from "../../lib/format";
import { ClaimMark } from "../ClaimMark";
import { useRoom } from "../room";

type Need = Run["needs"][number];

const STATUSES: Record<Need["status"], { word: string; tone: string }> = {
  met: { word: "Met", tone: "good" },
  partly: { word: "Partly met", tone: "warn" },
  unmet: { word: "Not met", tone: "bad" },
};

/** What the report had to deliver, beside the claims that deliver it. It is open from the start if anything is missing. */
export function Needs() {
  const { run, claims, select } = useRoom();
  if (run.needs.length === 0) return null;
  const rows = run.needs.map((need) => {
    const meeting = need.claims.flatMap((id) => claims.get(id) ?? []);
    // A need was graded on the writer's wording, which a person may since have changed for the worse.
    const isInDoubt = meeting.some(({ verdict }) => verdict === "unsupported" || verdict === "contradicted");
    return { need, meeting, isInDoubt };
  });
  const met = rows.filter(({ need, isInDoubt }) => need.status === "met" && !isInDoubt).length;
  return (
    <details className="fold" open={met < rows.length}>
      <summary>
        What was asked: {met} of {counted(rows.length, "need")} met
      </summary>
      <dl className="needs">
        {rows.map(({ need: { text, status }, meeting, isInDoubt }, index) => (
          <div key={index}>
            <dt>
              <span className={`tag ${isInDoubt ? "warn" : STATUSES[status].tone}`}>
                {isInDoubt ? "In doubt since an edit" : STATUSES[status].word}
              </span>
              <p dir="auto">{text}</p>
            </dt>
            <dd>
              {meeting.length === 0 && <span className="muted">No claim was named for it.</span>}
              {meeting.map((claim) => (
                <button key={claim.id} type="button" dir="auto" onClick={() => select(claim)}>
                  {claim.text} <ClaimMark claim={claim} />
                </button>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
