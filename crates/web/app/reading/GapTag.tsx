import type { Claim } from "../api/types";
import { LIVENESS } from "../lib/vocabulary";
import { useRoom } from "./room";

/** Says so if an audited sentence cites what was not read. */
export function GapTag({ claim }: { claim: Claim }) {
  const gap = useRoom().gaps.get(claim.id);
  if (!gap) return null;
  const isDead = gap.pages.some(({ liveness }) => liveness === "dead");
  return (
    <span className={isDead ? "tag bad" : "tag warn"} title={claim.reason}>
      {isDead ? LIVENESS.dead : "Source not read"}
    </span>
  );
}
