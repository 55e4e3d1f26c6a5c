import { useQuery } from "@tanstack/react-query";
import { groupOf, plainLabelOf } from "../lib/settingNames";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/States";
import { configQuery } from "./queries";
import { SettingsForm } from "./SettingsForm";

/** Every key that the server reports, so that a new setting needs no change here. */
export function Everything() {
  return (
    <Section
      title="All settings"
      lead="Empty a field to put its default back, and write a list with commas. Those under Server apply after a restart."
    >
      <Loaded query={useQuery(configQuery)}>
        {({ origins }) => {
          const keys = Object.keys(origins);
          const tables = [...new Set(keys.map(groupOf))];
          const fieldsOf = (table: string) =>
            keys
              .filter((key) => groupOf(key) === table)
              .map((key) => ({
                key,
                label: plainLabelOf(key),
                hint: origins[key]?.kind === "file" && "Set here or in the settings file.",
              }));
          return (
            <div>
              {tables.map((table) => (
                <details key={table} className="fold">
                  <summary>{table}</summary>
                  <SettingsForm fields={fieldsOf(table)} />
                </details>
              ))}
            </div>
          );
        }}
      </Loaded>
    </Section>
  );
}
