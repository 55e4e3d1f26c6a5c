import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Input } from "../ui/Form";
import { RemoveButton } from "../ui/RemoveButton";

interface Key {
  name: string;
  /** Where it is, if it is set. */
  state: string | null;
  revision: number;
}

interface Props {
  keys: Key[];
  onSet: (name: string, value: string, revision: number) => Promise<unknown>;
  onDelete: (name: string, revision: number) => Promise<unknown>;
}

/** Keys by name. The server never gives a value back. */
export function KeyList({ keys, onSet, onDelete }: Props) {
  const [editing, setEditing] = useState<Key>();
  return (
    <>
      <ul className="list dense">
        {keys.map(({ name, state, revision }) => (
          <li key={name} className="item">
            <span className="grow">
              <code>{name}</code>{" "}
              {state ? <span className="tag good">{state}</span> : <span className="hint">not set</span>}
            </span>
            {state && (
              <RemoveButton verb="Delete" subject={name} onConfirm={() => onDelete(name, revision)}>
                What needs this key stops working.
              </RemoveButton>
            )}
            <Button kind="quiet" icon={state ? Pencil : Plus} onClick={() => setEditing({ name, state, revision })}>
              {state ? "Replace" : "Add"}
              <span className="unseen"> {name}</span>
            </Button>
          </li>
        ))}
      </ul>
      {editing && (
        <FormDialog
          title={editing.name}
          submit="Store the key"
          onClose={() => setEditing(undefined)}
          onSubmit={(value) => onSet(editing.name, value("value"), editing.revision)}
        >
          <Input label="Key" name="value" type="password" required hint="It is never shown again." />
        </FormDialog>
      )}
    </>
  );
}
