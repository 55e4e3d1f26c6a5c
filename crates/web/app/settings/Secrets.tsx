import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { Loaded } from "../ui/States";
import { KeyList } from "./KeyList";
import { SlotTest } from "./SlotTest";

export function Secrets() {
  const query = useQuery({ queryKey: ["secrets"], queryFn: () => ok(api.GET("/api/secrets")) });
  return (
    <SlotTest
      slot="secrets"
      title="Secrets"
      lead="The installation’s keys, for everyone’s runs. They never reach settings, logs or exports."
    >
      <Loaded query={query}>
        {({ secrets }) => (
          <KeyList
            keys={secrets.map(({ name, found_in }) => ({ name, state: found_in }))}
            onSet={(name, value) => ok(api.PUT("/api/secrets/{name}", { params: { path: { name } }, body: { value } }))}
            onDelete={(name) => ok(api.DELETE("/api/secrets/{name}", { params: { path: { name } } }))}
          />
        )}
      </Loaded>
    </SlotTest>
  );
}
