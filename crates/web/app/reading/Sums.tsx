import type { Claim } from "../api/types";

/** The arithmetic behind a claim's figures. */
export function Sums({ claim }: { claim: Claim }) {
  return claim.sums?.map((sum, index) => (
    <p key={index} className="sum">
      <span className="tag">Worked out</span> <bdi dir="ltr">{sum}</bdi>
    </p>
  ));
}
