import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { useAction } from "../lib/action";
import { date, dotted } from "../lib/format";
import { useSession } from "../lib/session";
import { Button } from "../ui/Button";
import { ForEditors } from "../ui/Editing";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/States";
import { forgetRun, memoryQuery } from "./queries";
import { type SettingField, SettingsForm } from "./SettingsForm";
import { SlotTest } from "./SlotTest";

const FIELDS: SettingField[] = [
  {
    key: "memory.scope",
    choices: { off: "Never", workspace: "Within a workspace", global: "Across all workspaces" },
  },
  { key: "memory.fresh_days" },
  { key: "memory.least_similarity", hint: "Of two questions, from 0 to 1." },
];

export function Memory() {
  const memory = useQuery(memoryQuery);
  const forget = useAction(forgetRun);
  return (
    <>
      {useSession().user.is_admin && (
        <SlotTest
          slot="memory"
          title="Memory"
          lead="A run can reuse the evidence of an earlier one on a like question."
        >
          <SettingsForm fields={FIELDS} />
        </SlotTest>
      )}
      <Section title="Remembered runs">
        <Loaded query={memory}>
          {({ scope, memories }) =>
            memories.length === 0 ? (
              <p className="muted">{scope === "off" ? "Memory is off." : "Nothing is remembered yet."}</p>
            ) : (
              <ul className="list">
                {memories.map(({ run, question, remembered_at, fresh }) => (
                  <li key={run} className="item">
                    <div className="grow">
                      <Link href={`/runs/${run}`} className="row-title">
                        {question}
                      </Link>
                      <p className="hint">{dotted(date(remembered_at), !fresh && "too old to be recalled")}</p>
                    </div>
                    <ForEditors>
                      <Button kind="quiet" onClick={() => forget.mutate(run)}>
                        Forget
                      </Button>
                    </ForEditors>
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
      </Section>
    </>
  );
}
