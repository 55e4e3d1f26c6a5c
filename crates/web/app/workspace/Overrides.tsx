import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import type { Overrides as Own } from "../api/types";
import { EFFORTS, RERANKING } from "../lib/vocabulary";
import { useSession } from "../shell/Session";
import { Form, Input, Select, type Values } from "../ui/Form";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/States";
import { announce } from "../ui/Toasts";

const INHERITED = "As the installation has it";

const FIELDS: { key: keyof Own; label: string; choices?: Record<string, string>; isParsed?: true }[] = [
  { key: "model", label: "Model" },
  { key: "planner", label: "Planner" },
  { key: "writer", label: "Writer" },
  { key: "judge", label: "Judge" },
  { key: "reasoning_effort", label: "Reasoning effort", choices: EFFORTS },
  { key: "rerank", label: "Reranking", choices: RERANKING },
  { key: "expand", label: "Query variants", isParsed: true },
  { key: "hyde", label: "Hypothetical answers", isParsed: true },
  { key: "research", label: "Research", choices: { true: "On", false: "Off" }, isParsed: true },
  { key: "synthesis", label: "Writing by a model", choices: { true: "On", false: "Off" }, isParsed: true },
];

async function save(value: Values) {
  const entries = FIELDS.map(({ key, isParsed }): [string, unknown] => {
    const text = value(key).trim();
    return [key, text === "" ? null : isParsed ? JSON.parse(text) : text];
  });
  await ok(api.PUT("/api/workspace/overrides", { body: { overrides: Object.fromEntries(entries) } }));
  announce("Saved. It applies from the next run or message.");
}

export function Overrides() {
  const query = useQuery({ queryKey: ["overrides"], queryFn: () => ok(api.GET("/api/workspace/overrides")) });
  const isOwner = useSession().workspace?.role === "owner";
  return (
    <Section
      title="Settings of its own"
      lead="They come before the installation’s, within its limits. Only an owner can change them."
    >
      <Loaded query={query}>
        {(own) => {
          const fields = (
            <fieldset className="fields" disabled={!isOwner}>
              {FIELDS.map(({ key, label, choices, isParsed }) => {
                const field = { label, name: key, defaultValue: String(own[key] ?? "") };
                return choices ? (
                  <Select key={key} choices={{ "": INHERITED, ...choices }} {...field} />
                ) : (
                  <Input key={key} placeholder={INHERITED} {...(isParsed && { type: "number", min: 0 })} {...field} />
                );
              })}
            </fieldset>
          );
          return isOwner ? (
            <Form submit="Save" kind="plain" onSubmit={save}>
              {fields}
            </Form>
          ) : (
            fields
          );
        }}
      </Loaded>
    </Section>
  );
}
