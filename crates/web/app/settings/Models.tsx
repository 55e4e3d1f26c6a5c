import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { statusQuery } from "../ask/queries";
import { useAction } from "../lib/action";
import { Button } from "../ui/Button";
import { Advice } from "../ui/Notice";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/States";
import { ModelDialog } from "./ModelDialog";
import { saveSettings } from "./queries";
import { type SettingField, SettingsForm } from "./SettingsForm";
import { SlotTest } from "./SlotTest";

const role = (name: string, hint: string) => ({
  key: `model.${name}`,
  hint,
  placeholder: "The chat model",
});

const ROLES = [
  role("planner", "Plans and reflects."),
  role("writer", "Drafts the report."),
  role("judge", "Rules on doubtful claims."),
];

const OVERRIDES: SettingField[] = [
  { key: "model.context_tokens", placeholder: "As probed" },
  { key: "model.concurrency", placeholder: "As probed" },
  { key: "model.timeout_seconds", placeholder: "The provider’s" },
  {
    key: "model.reasoning_effort",
    choices: {
      "": "The model’s own",
      none: "None",
      minimal: "Minimal",
      low: "Low",
      medium: "Medium",
      high: "High",
      xhigh: "Extra high",
      max: "Most",
    },
  },
  { key: "model.prompt_price", hint: "Dollars for a million tokens." },
  { key: "model.completion_price", hint: "Dollars for a million tokens." },
];

export function Models() {
  const [isChoosing, setChoosing] = useState(false);
  const status = useQuery(statusQuery);
  const slot = status.data?.slots.find(({ name }) => name === "model");
  const turnOff = useAction(() => saveSettings({ "model.name": "none" }));
  return (
    <>
      <SlotTest
        slot="model"
        title="Chat model"
        lead="It plans, writes and judges. A test makes one small call, and probes its limits."
      >
        <Loaded query={status}>
          {() => (
            <div className="card row">
              <p className="grow">
                <Advice text={slot?.detail ?? ""} />
              </p>
              {slot?.available && (
                <Button kind="quiet" busy={turnOff.isPending} onClick={() => turnOff.mutate()}>
                  Use none
                </Button>
              )}
              <Button kind="primary" onClick={() => setChoosing(true)}>
                Choose a model
              </Button>
            </div>
          )}
        </Loaded>
      </SlotTest>
      <Section
        title="Roles"
        lead={
          <>
            Another model of the same provider for a role, or <code>none</code>.
          </>
        }
      >
        <SettingsForm fields={ROLES} />
      </Section>
      <Section title="Overrides" lead="These outrank what a probe finds.">
        <SettingsForm fields={OVERRIDES} />
      </Section>
      {isChoosing && <ModelDialog onClose={() => setChoosing(false)} />}
    </>
  );
}
