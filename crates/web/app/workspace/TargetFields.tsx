import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, currentWorkspace, ok } from "../api/client";
import type { Target } from "../api/types";
import { useSession } from "../shell/Session";
import { Segments, Select, type Values } from "../ui/Form";
import { Loaded } from "../ui/States";

const PARTS = { document: "Document", run: "Run" };
const KINDS = { collection: "Collection", ...PARTS };

export function targetOf(value: Values): Target {
  const [run, collection, document] = [value("run"), value("collection"), value("document")];
  if (run) return { kind: "run", run };
  return document ? { kind: "document", collection, document } : { kind: "collection", collection };
}

/** Chooses a collection, a document or a run of the workspace `from`. */
export function TargetFields({ from = currentWorkspace() }: { from?: string }) {
  const role = useSession().workspaces.find(({ id }) => id === from)?.role;
  // Only an owner may let another workspace read a whole collection.
  const kinds = from === currentWorkspace() || role === "owner" ? KINDS : PARTS;
  const [kind, setKind] = useState<keyof typeof KINDS>(kinds === KINDS ? "collection" : "document");
  const [collection, setCollection] = useState("");
  const headers = { "x-workspace": from };
  const collections = async () =>
    (await ok(api.GET("/api/library", { headers }))).collections.map(({ name }): Pair => [name, name]);
  const runs = async () => {
    const { runs } = await ok(api.GET("/api/runs", { headers, params: { query: { limit: 100 } } }));
    return runs.map((run): Pair => [run.id, run.topic ?? run.question]);
  };
  const documents = async () => {
    const params = { path: { collection }, query: { limit: 1000 } };
    const { documents } = await ok(api.GET("/api/library/{collection}", { headers, params }));
    return documents.map(({ key, title }): Pair => [key, title || key]);
  };
  const choose = (next: keyof typeof KINDS) => {
    if (next === "run") setCollection("");
    setKind(next);
  };
  return (
    <>
      <Segments label="Kind" choices={kinds as typeof KINDS} value={kind} onChange={choose} />
      {kind === "run" ? (
        <Choice key="run" name="run" scope={from} read={runs} />
      ) : (
        <Choice key="collection" name="collection" scope={from} read={collections} onChange={setCollection} />
      )}
      {kind === "document" && collection && (
        <Choice key={collection} name="document" scope={`${from}/${collection}`} read={documents} />
      )}
    </>
  );
}

type Pair = [value: string, label: string];

interface ChoiceProps {
  name: keyof typeof KINDS;
  scope: string;
  read: () => Promise<Pair[]>;
  onChange?: (value: string) => void;
}

function Choice({ name, scope, read, onChange }: ChoiceProps) {
  const query = useQuery({ queryKey: ["targets", name, scope], queryFn: read });
  return (
    <Loaded query={query}>
      {(pairs) => (
        <Select
          label={KINDS[name]}
          name={name}
          required
          choices={{ "": pairs.length > 0 ? "Choose one" : "There are none", ...Object.fromEntries(pairs) }}
          onChange={({ target }) => onChange?.(target.value)}
        />
      )}
    </Loaded>
  );
}
