import { useQuery } from "@tanstack/react-query";
import { BookUp, Merge, Pencil, Plus, StickyNote } from "lucide-react";
import { useState } from "react";
import type { Note } from "../api/types";
import { ago, dotted } from "../lib/format";
import { useQueryString } from "../lib/hooks";
import { useSession } from "../lib/session";
import { announce } from "../lib/toasts";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { DialogButton, EditMenu, deletion } from "../ui/Editing";
import { Input, Select, TextArea, type Values } from "../ui/Form";
import { MergeDialog } from "../ui/MergeDialog";
import { EditDialog } from "../ui/Revising";
import { Empty, Loaded, More } from "../ui/States";
import { RESTORABLE } from "../ui/trash";
import { useEditable } from "./editable";
import { Markdown } from "./Markdown";
import { createNote, deleteNote, mergeNote, noteQuery, publishNote, readNote, updateNote, useNotes } from "./queries";

/** A longer note is folded. */
const SHORT = 600;

export function Notes() {
  const list = useNotes();
  const [parameters, change] = useQueryString();
  const only = parameters.get("note");
  if (only) return <OneNote id={only} others={list.data ?? []} onLeave={() => change({ note: null })} />;
  return (
    <>
      <div className="row">
        <DialogButton icon={Plus} dialog={(close) => <NewNoteDialog onClose={close} />}>
          New note
        </DialogButton>
      </div>
      <Loaded query={list}>
        {(notes) =>
          notes.length === 0 ? (
            <Empty icon={StickyNote} title="No notes yet">
              A note that you publish joins the library, where it can be cited.
            </Empty>
          ) : (
            <ul className="list">
              {notes.map((note) => (
                <NoteRow key={note.id} note={note} others={notes.filter((other) => other !== note)} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <More query={list} />
    </>
  );
}

function NoteRow({ note, others }: { note: Note; others: Note[] }) {
  const { id, title, text, models } = note;
  return (
    <li className="stack">
      <div className="item">
        <div className="grow">
          <h2 className="row-title" dir="auto">
            {title}
          </h2>
          <p className="meta">
            {dotted(!useSession().is_local && note.owner, ago(note.updated_at))}
            {models.length > 0 && <span className="tag warn wraps">Written by {models.join(", ")}, not checked</span>}
          </p>
        </div>
        <EditMenu
          label={`More for “${title}”`}
          edits={[
            { name: "Edit", icon: Pencil, dialog: (close) => <EditNoteDialog note={note} onClose={close} /> },
            others.length > 0 && {
              name: "Merge",
              icon: Merge,
              dialog: (close) => (
                <MergeDialog
                  name={title}
                  others={Object.fromEntries(others.map((other) => [other.id, other.title]))}
                  outcome="It is added to the end of that note, under its title."
                  onMerge={(into) => mergeNote(id, into)}
                  onClose={close}
                />
              ),
            },
            { name: "Publish", icon: BookUp, dialog: (close) => <PublishDialog note={note} onClose={close} /> },
            deletion("this note", `A published copy stays in the library. ${RESTORABLE}`, () =>
              deleteNote(id, note.revision),
            ),
          ]}
        />
      </div>
      <NoteText text={text} />
    </li>
  );
}

function NoteText({ text }: { text: string }) {
  const [isWhole, setWhole] = useState(false);
  if (text.length <= SHORT) return <Markdown text={text} />;
  // Markup seldom runs over the end of a line, so that is the place to cut.
  const lineEnd = text.lastIndexOf("\n", SHORT);
  const opening = lineEnd > SHORT / 4 ? text.slice(0, lineEnd) : `${text.slice(0, SHORT / 2)}…`;
  return (
    <>
      <Markdown text={isWhole ? text : opening} />
      <div className="row">
        <Button kind="quiet" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : "Show all"}
        </Button>
      </div>
    </>
  );
}

const noteOf = (value: Values) => ({ title: value("title"), text: value("text") });

function NoteFields({ title, text }: Partial<Note>) {
  return (
    <>
      <Input label="Title" name="title" required defaultValue={title} />
      <TextArea label="Text" name="text" className="manuscript" defaultValue={text} hint="It is shown as Markdown." />
    </>
  );
}

function NewNoteDialog({ onClose }: { onClose: () => void }) {
  const save = (value: Values) => createNote(noteOf(value));
  return (
    <FormDialog title="New note" submit="Save" onClose={onClose} onSubmit={save}>
      <NoteFields />
    </FormDialog>
  );
}

function EditNoteDialog({ note, onClose }: { note: Note; onClose: () => void }) {
  return (
    <EditDialog
      title="Edit the note"
      thing={note}
      fieldsOf={({ title, text }) => ({ title, text })}
      typed={noteOf}
      read={() => readNote(note.id)}
      save={(body) => updateNote(note.id, body)}
      onClose={onClose}
    >
      {(note) => <NoteFields {...note} />}
    </EditDialog>
  );
}

function PublishDialog({ note, onClose }: { note: Note; onClose: () => void }) {
  const { workspace } = useSession();
  const publish = async (value: Values) => {
    const body = { collection: value("collection"), to: value("to") };
    await publishNote(note.id, body);
    announce(`“${note.title}” is in ${body.collection}.`);
  };
  return (
    <FormDialog title="Publish to the library" submit="Publish" onClose={onClose} onSubmit={publish}>
      <Input
        label="Collection"
        name="collection"
        required
        defaultValue="Notes"
        hint="Runs and chats can cite the copy. Publishing again replaces it."
      />
      <Select label="Workspace" name="to" choices={useEditable()} defaultValue={workspace?.id} />
    </FormDialog>
  );
}

/** The note that a search has led to, which may be far down the list. */
function OneNote({ id, others, onLeave }: { id: string; others: Note[]; onLeave: () => void }) {
  const query = useQuery(noteQuery(id));
  return (
    <>
      <div className="row">
        <Button onClick={onLeave}>Show all notes</Button>
      </div>
      <Loaded query={query}>
        {(note) =>
          note ? (
            <ul className="list">
              <NoteRow note={note} others={others.filter((other) => other.id !== id)} />
            </ul>
          ) : (
            <Empty icon={StickyNote} title="This note is no longer here" />
          )
        }
      </Loaded>
    </>
  );
}
