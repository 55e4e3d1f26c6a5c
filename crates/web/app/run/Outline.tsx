import { Check } from "lucide-react";
import { counted } from "../lib/format";
import { VerdictMark } from "../ui/Verdict";
import { Passages } from "./Passages";
import type { OutlineSection, Trace } from "./trace";

/** The sections that a model is writing, each with its claims once they have passed their checks. */
export function Outline({ trace, isMoving }: { trace: Trace; isMoving: boolean }) {
  return (
    <ol className="outline" aria-label="Outline">
      {[...trace.sections].map(([id, section]) => (
        <li key={id}>
          <div className="worker-head">
            <span className="worker-question" dir="auto">
              {section.heading}
            </span>
            {section.claims ? (
              <span className="status" data-tone="good">
                <Check />
                Checked
              </span>
            ) : (
              <Pending state={trace.workers.get(id)?.state} isMoving={isMoving} />
            )}
          </div>
          {section.claims ? <Claims claims={section.claims} /> : <Passages of={id} trace={trace} />}
        </li>
      ))}
    </ol>
  );
}

/** `state` is that of the section's own worker. It has none, or one that is done, while it waits for other sections. */
function Pending({ state, isMoving }: { state?: string; isMoving: boolean }) {
  if (state === undefined || state === "done") return <span className="status">Planned</span>;
  return (
    <span className="status" data-tone="accent">
      {isMoving && <span className="spinner" />}
      {state === "writing" ? "Writing" : "Gathering evidence"}
    </span>
  );
}

function Claims({ claims }: { claims: NonNullable<OutlineSection["claims"]> }) {
  if (claims.length === 0) return <p className="hint">It has no claims.</p>;
  return (
    <details open>
      <summary className="hint">{counted(claims.length, "claim")}</summary>
      <p className="serif" dir="auto">
        {claims.map(({ text, verdict }, index) => (
          <span key={index}>
            {text} {verdict !== "supported" && <VerdictMark verdict={verdict} />}{" "}
          </span>
        ))}
      </p>
    </details>
  );
}
