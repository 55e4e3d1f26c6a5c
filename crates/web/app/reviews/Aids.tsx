// What can shorten the screening of abstracts: the stopping rule, and a model's proposals.

import { Sparkles } from "lucide-react";
import { Link } from "wouter";
import type { ReviewView } from "../api/types";
import { useAction } from "../lib/action";
import { counted } from "../lib/format";
import { Button } from "../ui/Button";
import { Section } from "../ui/Page";
import { showWarnings } from "./Imports";
import { propose, updateReview } from "./queries";

export function StoppingRule({ review: { id, stopping, has_stopped, flow } }: { review: ReviewView }) {
  const stop = useAction((has_stopped: boolean) => updateReview(id, { has_stopped }));
  const isStopped = has_stopped && stopping.may_stop;
  if (flow.undecided === 0 && !isStopped) return null;
  return (
    <Section
      title="When to stop"
      lead={`It is ${Math.floor(100 * stopping.confidence)}% sure that 95% of the relevant records have been found. You may stop once that is 95%.`}
    >
      {stopping.may_stop && (
        <Button busy={stop.isPending} onClick={() => stop.mutate(!isStopped)}>
          {isStopped ? "Go on screening" : "Stop, and set the rest aside"}
        </Button>
      )}
    </Section>
  );
}

export function Proposing({ review: { id, counts } }: { review: ReviewView }) {
  const ask = useAction(() => propose(id, {}).then(showWarnings));
  const { abstracts = 0, proposals = 0 } = counts;
  if (abstracts === 0) return null;
  return (
    <Section title="A model’s proposals" lead="They count for nothing until you accept them.">
      {proposals > 0 && <Link href="?tab=records&list=proposals">See {counted(proposals, "proposal")}</Link>}
      {proposals < abstracts && (
        <Button icon={Sparkles} busy={ask.isPending} onClick={() => ask.mutate()}>
          Propose on the next {Math.min(60, abstracts - proposals)}
        </Button>
      )}
    </Section>
  );
}
