import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Crosshair, Group, X } from "lucide-react";
import { Link } from "wouter";
import type { Graph, GraphNode } from "../api/types";
import { chatPath } from "../chat/view";
import { Stance } from "../knowledge/Stance";
import { useMayEdit } from "../lib/session";
import { keysOf } from "../lib/vocabulary";
import { Quoted } from "../quotes/Quoted";
import { Address } from "../ui/Address";
import { IconButton } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/Editing";
import { Input, Options } from "../ui/Form";
import { VerdictMark } from "../ui/Verdict";
import { type Arranging, DIRECTIONS } from "./arranging";
import { NoteMenu, nodeOf } from "./Notes";

const ARROWS = { ArrowLeft, ArrowUp, ArrowDown, ArrowRight };

interface Props {
  graph: Graph;
  arranging: Arranging;
  /** The id of a node, or of a tie, which shows its claim with that source's quotes alone. */
  selected: string;
  onClose: () => void;
}

export function Details({ graph, arranging, selected, onClose }: Props) {
  const mayEdit = useMayEdit();
  const ties = arranging.ties.filter(({ id, from, to }) => [id, from, to].includes(selected));
  const tie = ties.find(({ id }) => id === selected);
  const node = graph.nodes.find(({ id }) => id === (tie?.to ?? selected));
  if (!node) return null;
  const { id, kind, label, verdict, url, run, chat } = node;
  const note = graph.notes.find((note) => nodeOf(note) === id);
  const isQuoted = ties.some(({ quotes }) => quotes.some(({ quote }) => quote === label));
  return (
    <aside className="graph-details" aria-label="Selection">
      <header className="row">
        <h2 className="label">{kind}</h2>
        {verdict && <VerdictMark verdict={verdict} />}
        <span className="grow" />
        {note && <NoteMenu note={note} />}
        <IconButton icon={X} label="Clear the selection" onClick={onClose} />
      </header>
      {!isQuoted && (
        <p className={note ? "serif lines" : "row-title"} dir="auto">
          {label}
        </p>
      )}
      {kind !== "claim" && (
        <p className="meta">
          {note?.model && <span className="tag warn wraps">Written by {note.model}, not checked</span>}
          {url && <Address url={url} />}
          {run && <Link href={`/runs/${run}`}>Its report</Link>}
          {chat && <Link href={chatPath(chat)}>Its chat</Link>}
          {kind === "entity" && <Link href={`/graph?entity=${id.slice("entity:".length)}`}>Show only its claims</Link>}
        </p>
      )}
      {mayEdit && !tie && (
        <div className="row node-actions">
          {keysOf(DIRECTIONS).map((key) => (
            <IconButton
              key={key}
              icon={ARROWS[key]}
              label={`Move ${key.slice("Arrow".length).toLowerCase()}`}
              onClick={() => arranging.nudge(id, DIRECTIONS[key])}
            />
          ))}
          <IconButton icon={Crosshair} label="Focus everyone on it" onClick={() => arranging.focus([id])} />
          <DialogButton
            kind="quiet"
            icon={Group}
            dialog={(close) => (
              <Grouping node={node} groups={graph.canvas.groups} arranging={arranging} onClose={close} />
            )}
          >
            Group…
          </DialogButton>
        </div>
      )}
      {ties.flatMap(({ id, kind, quotes }) =>
        quotes.map((quote, index) => (
          <Quoted key={`${id} ${index}`} quote={quote}>
            <Stance stance={kind === "contradicts" ? kind : "supports"} />
          </Quoted>
        )),
      )}
    </aside>
  );
}

interface GroupingProps extends Pick<Props, "arranging" | "onClose"> {
  node: GraphNode;
  groups: Graph["canvas"]["groups"];
}

function Grouping({ node, groups, arranging, onClose }: GroupingProps) {
  return (
    <FormDialog
      title={`Group this ${node.kind}`}
      submit="Save"
      onClose={onClose}
      onSubmit={(value) => arranging.regroup(node.id, value("name").trim())}
    >
      <Input
        label="Group"
        name="name"
        list="groups"
        maxLength={100}
        defaultValue={groups.find(({ nodes }) => nodes.includes(node.id))?.name}
        hint="Name a group, new or not. Leave it empty for none."
      />
      <datalist id="groups">
        <Options choices={[...new Set(groups.map(({ name }) => name))]} />
      </datalist>
    </FormDialog>
  );
}
