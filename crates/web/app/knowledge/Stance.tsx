import { VerdictMark } from "../ui/Verdict";

/** What a source's quote does to a claim, in the shapes of the verdicts. */
export function Stance({ stance }: { stance: "supports" | "contradicts" }) {
  return <VerdictMark verdict={stance === "supports" ? "supported" : "contradicted"} word={stance} />;
}
