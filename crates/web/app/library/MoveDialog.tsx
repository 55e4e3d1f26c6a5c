import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { counted } from "../lib/format";
import { announce } from "../lib/toasts";
import { FormDialog } from "../ui/Dialog";
import { Select, type Values } from "../ui/Form";
import { Loaded } from "../ui/States";
import { NameInput } from "./NameInput";
import { collectionsQuery, moveDocument } from "./queries";

interface Props {
  collection: string;
  document: { url: string; title: string };
  onMoved?: (collection: string) => void;
  onClose: () => void;
}

export function MoveDialog({ collection, document: { url, title }, onMoved, onClose }: Props) {
  const library = useQuery(collectionsQuery);
  const others = library.data?.collections.map(({ name }) => name).filter((name) => name !== collection) ?? [];
  const [chosen, setChosen] = useState<string>();
  const to = chosen ?? others[0] ?? "";
  const move = async (value: Values) => {
    const moved = await moveDocument(collection, { document: url, to: to || value("name").trim() });
    const subject = moved.documents.length === 1 ? `“${title}”` : counted(moved.documents.length, "document");
    announce([`Moved ${subject} to ${moved.collection}.`, ...moved.warnings].join(" "));
    onMoved?.(moved.collection);
  };
  // Only one entry of a file has a fragment in its address.
  const isEntry = url.includes("#");
  return (
    <FormDialog title={`Move “${title}”`} submit="Move" onClose={onClose} onSubmit={move}>
      <Loaded query={library}>
        {() => (
          <Select
            label="Collection"
            choices={{ "": "A new collection", ...Object.fromEntries(others.map((name) => [name, name])) }}
            value={to}
            onChange={({ target }) => setChosen(target.value)}
            hint={
              isEntry
                ? "It is one entry of a file. All the entries move together, with the PDFs that they attach."
                : "It keeps its citations, and items and pins follow it."
            }
          />
        )}
      </Loaded>
      {!library.isPending && to === "" && <NameInput />}
    </FormDialog>
  );
}
