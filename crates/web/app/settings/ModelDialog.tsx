import { useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import type { FoundProvider } from "../api/types";
import { counted } from "../lib/format";
import { Dialog } from "../ui/Dialog";
import { Form, Input, Select, type Values } from "../ui/Form";
import { ErrorNotice } from "../ui/Notice";
import { Loaded } from "../ui/States";
import { findProviders, providersQuery, saveSettings, setSecret } from "./queries";

/** A provider that has been asked, with the key that was typed for it. Nothing is saved until a model is chosen. */
type Asked = FoundProvider & { key: string };

/** Two steps: a provider, which is then asked what it has, and one of its models. */
export function ModelDialog({ onClose }: { onClose: () => void }) {
  const known = useQuery(providersQuery);
  const [found, setFound] = useState<Asked>();
  const use = async ({ name, has_moved, base_url, key_name, api_key_env, key }: Asked, model: string) => {
    await saveSettings({
      "model.provider": name,
      "model.base_url": has_moved ? base_url : null,
      "model.api_key_env": api_key_env,
      "model.name": model,
    });
    if (key_name && key) await setSecret(key_name, key);
    onClose();
  };
  return (
    <Dialog title="Choose a model" onClose={onClose}>
      <Loaded query={known}>{({ providers }) => <ProviderForm providers={providers} onFound={setFound} />}</Loaded>
      {found && (
        <Form key={found.base_url} submit="Use this model" onSubmit={(value) => use(found, value("model"))}>
          <ErrorNotice error={found.error} />
          {found.models.length > 0 ? (
            <Select label="Model" name="model" choices={found.models} />
          ) : (
            <Input label="Model" name="model" required hint="None was listed, so type its name." />
          )}
        </Form>
      )}
    </Dialog>
  );
}

function ProviderForm({
  providers,
  onFound,
}: {
  providers: FoundProvider[];
  onFound: (found: Asked | undefined) => void;
}) {
  // A local server is listed at each address that it may have, and the one that answered stands for it.
  const ranked = providers.toSorted((a, b) => b.models.length - a.models.length);
  const distinct = ranked.filter((provider) => ranked.find(({ name }) => name === provider.name) === provider);
  const [name, setName] = useState(distinct[0]?.name ?? "");
  const provider = distinct.find((other) => other.name === name);
  const titles = distinct.map(({ name, title, models }): [string, string] => [
    name ?? "",
    models.length > 0 ? `${title} (running, ${counted(models.length, "model")})` : title,
  ]);
  // A list is of the fields as they were when it was asked for. An edit drops it, even while it is on its way, so that
  // the address which is saved is always the one on the screen.
  const edits = useRef(0);
  const edited = () => {
    edits.current += 1;
    onFound(undefined);
  };
  const ask = async (value: Values) => {
    edited();
    const asked = edits.current;
    const key = value("key");
    const body = { provider: name || null, base_url: value("address") || null, key: key || null };
    const [found] = (await findProviders(body)).providers;
    if (asked === edits.current) onFound(found && { ...found, key });
  };
  return (
    <Form submit="List its models" kind="plain" onSubmit={ask}>
      <Select
        label="Provider"
        choices={{ ...Object.fromEntries(titles), "": "Any OpenAI-compatible server" }}
        value={name}
        onChange={({ target }) => {
          setName(target.value);
          edited();
        }}
      />
      {!provider?.is_hosted && (
        <Input
          key={`address ${name}`}
          label="Address"
          name="address"
          type="url"
          required
          defaultValue={provider?.base_url}
          placeholder="http://127.0.0.1:8080/v1"
          onChange={edited}
        />
      )}
      {provider?.key_name !== null && (
        <Input
          key={`key ${name}`}
          label="Key"
          name="key"
          type="password"
          hint="It is stored once you choose a model. Leave it empty if this address has one stored, or needs none."
          onChange={edited}
        />
      )}
    </Form>
  );
}
