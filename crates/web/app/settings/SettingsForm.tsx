import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Configuration } from "../api/types";
import type { Revised } from "../lib/revising";
import { labelOf } from "../lib/settingNames";
import { announce } from "../lib/toasts";
import { type Choices, Input, Select } from "../ui/Form";
import { EditForm } from "../ui/Revising";
import { Loaded } from "../ui/States";
import { isEmptyList, textOf, valueOf } from "./config";
import { configQuery, readConfig, saveSettings } from "./queries";

export interface SettingField {
  key: string;
  /** The default is its name in `lib/settingNames.ts`. */
  label?: string;
  hint?: ReactNode;
  placeholder?: string;
  choices?: Choices;
  isWide?: boolean;
}

const SWITCH = { true: "On", false: "Off" };

/** Fields for some keys of `config.toml`. Only what was changed is written, and what the environment sets is locked. */
export function SettingsForm({
  fields,
  saved = "Saved. It applies from the next run.",
}: {
  fields: SettingField[];
  saved?: string;
}) {
  const each = (config: Configuration, text: (key: string) => string) =>
    Object.fromEntries(fields.filter(({ key }) => !variableOf(config, key)).map(({ key }) => [key, text(key)]));
  const save = async ({ revision, ...values }: Revised) => {
    await saveSettings(values, revision);
    announce(saved);
  };
  return (
    <Loaded query={useQuery(configQuery)}>
      {(config) => (
        <EditForm
          submit="Save"
          thing={config}
          fieldsOf={(one) => each(one, (key) => textOf(one, key))}
          typed={(value) => each(config, (key) => value(key).trim())}
          labels={Object.fromEntries(fields.map(({ key, label }) => [key, label ?? labelOf(key)]))}
          read={readConfig}
          save={save}
        >
          {(base) => (
            <div className="fields">
              {fields.map((field) => (
                <Setting key={field.key} config={base} field={field} />
              ))}
            </div>
          )}
        </EditForm>
      )}
    </Loaded>
  );
}

function variableOf({ origins }: Configuration, key: string) {
  const origin = origins[key];
  return origin?.kind === "environment" ? origin.variable : undefined;
}

function Setting({ config, field }: { config: Configuration; field: SettingField }) {
  const { key, label = labelOf(key), hint, isWide } = field;
  const choices = field.choices ?? (typeof valueOf(config, key) === "boolean" ? SWITCH : undefined);
  const placeholder = isEmptyList(config, key) ? "None" : field.placeholder;
  const variable = variableOf(config, key);
  const locked = variable && {
    disabled: true,
    hint: (
      <>
        Set by <code>{variable}</code>.
      </>
    ),
  };
  const shared = { label, hint, name: key, defaultValue: textOf(config, key), ...locked };
  return (
    <div className={isWide ? "span" : undefined}>
      {choices ? <Select choices={choices} {...shared} /> : <Input placeholder={placeholder} {...shared} />}
    </div>
  );
}
