import { useQuery } from "@tanstack/react-query";
import { Merge, Pencil } from "lucide-react";
import type { Entity } from "../api/types";
import { counted, dotted, items } from "../lib/format";
import { FormDialog } from "../ui/Dialog";
import { EditMenu, deletion } from "../ui/Editing";
import { Input, TextArea, type Values } from "../ui/Form";
import { MergeDialog } from "../ui/MergeDialog";
import { EditDialog } from "../ui/Revising";
import { Loaded } from "../ui/States";
import { watching } from "../watching/WatchDialog";
import { RESTORABLE } from "../ui/trash";
import { createEntity, deleteEntity, knowledgeQuery, mergeEntity, readEntity, updateEntity } from "./queries";

export function EntityRow({ entity, onOpen }: { entity: Entity; onOpen: () => void }) {
  const { id, name, kind, aliases, note, mentions } = entity;
  return (
    <li className="known">
      <div className="grow">
        <button type="button" className="row-title" dir="auto" onClick={onOpen}>
          {name}
        </button>
        <p className="hint">
          {dotted(kind, `in ${counted(mentions, "claim")}`, aliases.length > 0 && `also ${aliases.join(", ")}`)}
        </p>
        {note && (
          <p className="lines" dir="auto">
            {note}
          </p>
        )}
      </div>
      <EditMenu
        label={`More for “${name}”`}
        edits={[
          { name: "Edit", icon: Pencil, dialog: (close) => <EntityDialog entity={entity} onClose={close} /> },
          { name: "Merge", icon: Merge, dialog: (close) => <Merging entity={entity} onClose={close} /> },
          watching({ kind: "entity", entity: id }, name),
          deletion(name, `The claims that mention it stay. ${RESTORABLE}`, () => deleteEntity(id, entity.revision)),
        ]}
      />
    </li>
  );
}

function Merging({ entity, onClose }: { entity: Entity; onClose: () => void }) {
  return (
    <Loaded query={useQuery(knowledgeQuery({ limit: 1000 }))}>
      {({ entities }) => (
        <MergeDialog
          name={entity.name}
          others={Object.fromEntries(entities.filter(({ id }) => id !== entity.id).map(({ id, name }) => [id, name]))}
          outcome="That entity takes this one’s names as aliases, its note and its watches."
          onMerge={(into) => mergeEntity(entity.id, into)}
          onClose={onClose}
        />
      )}
    </Loaded>
  );
}

const entityOf = (value: Values) => ({
  name: value("name"),
  kind: value("kind"),
  aliases: items(value("aliases"), /\n/),
  note: value("note"),
});

type Filed = Omit<Entity, "mentions">;

export function EntityDialog({ entity, onClose }: { entity?: Filed; onClose: () => void }) {
  if (entity)
    return (
      <EditDialog
        title="Edit the entity"
        thing={entity}
        fieldsOf={({ name, kind, aliases, note }) => ({ name, kind, aliases, note })}
        typed={entityOf}
        labels={{ aliases: "Other names" }}
        read={() => readEntity(entity.id)}
        save={(body) => updateEntity(entity.id, body)}
        onClose={onClose}
      >
        {(entity) => <EntityFields {...entity} />}
      </EditDialog>
    );
  const add = (value: Values) => createEntity(entityOf(value));
  return (
    <FormDialog title="New entity" submit="Save" onClose={onClose} onSubmit={add}>
      <EntityFields />
    </FormDialog>
  );
}

function EntityFields({ name, kind, aliases, note }: Partial<Filed>) {
  return (
    <>
      <div className="pair">
        <Input label="Name" name="name" required defaultValue={name} />
        <Input label="Kind" name="kind" placeholder="person, product…" defaultValue={kind} />
      </div>
      <TextArea
        label="Other names"
        name="aliases"
        rows={1}
        hint="One on each line."
        defaultValue={aliases?.join("\n")}
      />
      <TextArea label="Note" name="note" defaultValue={note} />
    </>
  );
}
