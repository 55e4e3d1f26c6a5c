// Writing notes and labels on the canvas.

import { Pencil, Plus, StickyNote, Type } from "lucide-react";
import type { Graph, GraphNode } from "../api/types";
import { FormDialog } from "../ui/Dialog";
import { type Edit, EditMenu, deletion } from "../ui/Editing";
import { Checkbox, Input, TextArea, type Values } from "../ui/Form";
import { EditDialog } from "../ui/Revising";
import { RESTORABLE } from "../ui/trash";
import { createCanvasNote, deleteCanvasNote, readCanvasNote, updateCanvasNote } from "./queries";

type Note = Graph["notes"][number];

const kindOf = (isLabel: boolean) => (isLabel ? "label" : "note");

export const nodeOf = ({ id, is_label }: Note) => `${kindOf(is_label)}:${id}`;

function TextField({ isLabel, text }: { isLabel: boolean; text?: string }) {
  const field = { label: "Text", name: "text", required: true, defaultValue: text };
  return isLabel ? <Input {...field} maxLength={100} /> : <TextArea {...field} maxLength={2_000} />;
}

/** `selected` is the node to which a new one may be tied. */
export function AddMenu({
  selected,
  onAdded,
}: {
  selected?: GraphNode;
  onAdded: (node: string, isTied: boolean) => void;
}) {
  const dialog = (is_label: boolean) => (close: () => void) => {
    const add = async (value: Values) => {
      const about = value("about") || null;
      onAdded(nodeOf(await createCanvasNote({ text: value("text"), is_label, about })), about !== null);
    };
    return (
      <FormDialog title={`New ${kindOf(is_label)}`} submit="Add" onClose={close} onSubmit={add}>
        <TextField isLabel={is_label} />
        {selected && (
          <Checkbox label={`Tie it to the selected ${selected.kind}`} name="about" value={selected.id} defaultChecked />
        )}
      </FormDialog>
    );
  };
  return (
    <EditMenu
      label="Add to the canvas"
      kind="plain"
      icon={Plus}
      content="Add"
      edits={[
        { name: "Note", icon: StickyNote, dialog: dialog(false) },
        { name: "Label", icon: Type, dialog: dialog(true) },
      ]}
    />
  );
}

export function NoteMenu({ note }: { note: Note }) {
  const kind = kindOf(note.is_label);
  const edit: Edit = {
    name: "Edit",
    icon: Pencil,
    dialog: (close) => (
      <EditDialog
        title={`Edit the ${kind}`}
        thing={note}
        fieldsOf={({ text }) => ({ text })}
        typed={(value) => ({ text: value("text") })}
        read={() => readCanvasNote(note.id)}
        save={({ text, revision }, current) => updateCanvasNote(note.id, { text: text ?? current.text, revision })}
        onClose={close}
      >
        {({ text }) => <TextField isLabel={note.is_label} text={text} />}
      </EditDialog>
    ),
  };
  const remove = deletion(`this ${kind}`, RESTORABLE, () => deleteCanvasNote(note.id, note.revision));
  return <EditMenu label={`More for this ${kind}`} edits={[edit, remove]} />;
}
