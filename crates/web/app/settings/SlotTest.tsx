import { CircleAlert, CircleCheck, CircleDashed, Info, Stethoscope } from "lucide-react";
import type { ReactNode } from "react";
import type { Check, Slot } from "../api/types";
import { useChange } from "../lib/action";
import { compact, number } from "../lib/format";
import { Button } from "../ui/Button";
import { Advice, ErrorNotice } from "../ui/Notice";
import { DataTable, Section } from "../ui/Page";
import { testSlot } from "./queries";

const HEALTH: Record<Check["health"], { icon: typeof Info; tone?: string; word: string }> = {
  ok: { icon: CircleCheck, tone: "good", word: "Works" },
  note: { icon: Info, tone: "warn", word: "Note" },
  off: { icon: CircleDashed, word: "Off" },
  failed: { icon: CircleAlert, tone: "bad", word: "Failed" },
};

/** A slot's section, with a button that tries it as a run would. */
export function SlotTest({
  slot,
  title,
  lead,
  children,
}: {
  slot: Slot;
  title: string;
  lead: ReactNode;
  children?: ReactNode;
}) {
  const test = useChange(() => testSlot(slot));
  const { checks = [], models = [] } = test.data ?? {};
  return (
    <Section
      title={title}
      lead={lead}
      actions={
        <Button icon={Stethoscope} busy={test.isPending} onClick={() => test.mutate()}>
          Test
        </Button>
      }
    >
      <ErrorNotice error={test.error} />
      {test.data && (
        <ul className="card stack" aria-label="Test results" aria-live="polite">
          {checks.map(({ name, health, detail, hint }, index) => {
            const { icon: Icon, tone, word } = HEALTH[health];
            return (
              <li key={index} className="check">
                <span className="status" data-tone={tone}>
                  <Icon />
                  {word}
                </span>
                <p>
                  <span className="strong">{name}</span>: <Advice text={detail} />{" "}
                  {hint && (
                    <span className="muted">
                      <Advice text={hint} />
                    </span>
                  )}
                </p>
              </li>
            );
          })}
        </ul>
      )}
      {models.length > 0 && (
        <DataTable
          label="Probed limits"
          columns={["Model", "Context", "Calls at once", "Structured output", "Parameters"]}
        >
          {models.map((probed, index) => (
            <tr key={index}>
              <td>{probed.model}</td>
              <td>
                {number(probed.context_tokens)} tokens, {probed.context_basis}
              </td>
              <td>{probed.concurrency}</td>
              <td>{probed.structured_output ?? "unknown"}</td>
              <td>{probed.parameters ? compact(probed.parameters) : "unknown"}</td>
            </tr>
          ))}
        </DataTable>
      )}
      {children}
    </Section>
  );
}
