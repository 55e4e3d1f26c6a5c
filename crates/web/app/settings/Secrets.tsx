import { useQuery } from "@tanstack/react-query";
import { Loaded } from "../ui/States";
import { KeyList } from "./KeyList";
import { deleteSecret, secretsQuery, setSecret } from "./queries";
import { SlotTest } from "./SlotTest";

export function Secrets() {
  const query = useQuery(secretsQuery);
  return (
    <SlotTest
      slot="secrets"
      title="Secrets"
      lead="The installation’s keys, for everyone’s runs. They never reach settings, logs or exports."
    >
      <Loaded query={query}>
        {({ secrets }) => (
          <KeyList
            keys={secrets.map(({ found_in, ...key }) => ({ ...key, state: found_in }))}
            onSet={setSecret}
            onDelete={deleteSecret}
          />
        )}
      </Loaded>
    </SlotTest>
  );
}
