import { useQuery } from "@tanstack/react-query";
import { FolderInput, MessageSquarePlus, RefreshCw, SearchX, Trash2 } from "lucide-react";
import { Link } from "wouter";
import type { Target } from "../api/types";
import { citedTimes, counted, dotted, place } from "../lib/format";
import { useDebounced, useQueryString } from "../lib/hooks";
import { announce } from "../lib/toasts";
import { FormDialog } from "../ui/Dialog";
import { EditMenu, ForEditors } from "../ui/Editing";
import { Input } from "../ui/Form";
import { Notice, Warnings } from "../ui/Notice";
import { Section } from "../ui/Page";
import { RemoveButton } from "../ui/RemoveButton";
import { Empty, Loaded, More } from "../ui/States";
import { RESTORABLE } from "../ui/trash";
import { hitPath } from "./hits";
import { outcomeOf } from "./imports";
import { MoveDialog } from "./MoveDialog";
import { documentPath } from "./paths";
import { hitsQuery, reindexCollection, removeDocument, useDocuments } from "./queries";

export type AddToChat = (target: Target) => Promise<unknown>;

interface Props {
  collection: string;
  addToChat: AddToChat;
}

/** A collection's documents, or those that a search of it finds. The words are in the address, so Back returns to them. */
export function Documents(props: Props) {
  const [parameters, change] = useQueryString();
  const typed = parameters.get("q") ?? "";
  const words = useDebounced(typed.trim());
  return (
    <Section title="Documents">
      <Input
        label="Search this collection"
        type="search"
        maxLength={2000}
        value={typed}
        onChange={({ target }) => change({ q: target.value })}
      />
      {words ? <Hits {...props} words={words} /> : <Listing {...props} />}
    </Section>
  );
}

function Hits({ words, ...props }: Props & { words: string }) {
  return (
    <Loaded query={useQuery(hitsQuery(props.collection, words))}>
      {({ hits, warnings }) => (
        <>
          <Warnings warnings={warnings} />
          {hits.length === 0 ? (
            <Empty icon={SearchX} title="No document matches" />
          ) : (
            <ul className="list" aria-label="Results">
              {hits.map(({ collection, url, title, start, heading, page, text }) => (
                <li key={url} className="item">
                  <div className="grow">
                    <Link href={hitPath({ collection, url, start }, words)} className="row-title" dir="auto">
                      {title}
                    </Link>
                    <p className="hint">
                      {dotted(place(url), heading !== title && heading, page !== null && `page ${page}`)}
                    </p>
                    <p className="serif hit-text" dir="auto">
                      {text}
                    </p>
                  </div>
                  <DocumentMenu {...props} document={{ url, title }} />
                </li>
              ))}
            </ul>
          )}
        </>
      )}
    </Loaded>
  );
}

function Listing(props: Props) {
  const { collection } = props;
  const list = useDocuments(collection);
  return (
    <Loaded query={list}>
      {({ failed, documents }) => (
        <>
          {failed.length > 0 && (
            <Notice tone="warn">
              <p className="strong">{counted(failed.length, "file")} could not be read</p>
              {failed.map(({ url, error }) => (
                <div key={url} className="item">
                  <p className="grow">
                    {place(url)}: {error.message}
                  </p>
                  <ForEditors>
                    <RemoveButton verb="Remove" subject={place(url)} onConfirm={() => removeDocument(collection, url)}>
                      It is not tried again, and any copy that was read earlier leaves the collection. {RESTORABLE}
                    </RemoveButton>
                  </ForEditors>
                </div>
              ))}
            </Notice>
          )}
          <ul className="list">
            {documents.map(({ title, url, passages, citations }) => (
              <li key={url} className="item">
                <div className="grow">
                  <Link href={documentPath(collection, url)} className="row-title" dir="auto">
                    {title}
                  </Link>
                  <p className="hint">{dotted(place(url), counted(passages, "passage"), citedTimes(citations))}</p>
                </div>
                <DocumentMenu {...props} document={{ url, title }} />
              </li>
            ))}
          </ul>
          <More query={list} />
        </>
      )}
    </Loaded>
  );
}

function DocumentMenu({ collection, addToChat, document }: Props & { document: { url: string; title: string } }) {
  const { url, title } = document;
  return (
    <EditMenu
      label={`More for “${title}”`}
      edits={[
        {
          name: "Add to chat",
          icon: MessageSquarePlus,
          perform: () => addToChat({ kind: "document", collection, document: url }),
        },
        {
          name: "Move to collection",
          icon: FolderInput,
          dialog: (close) => <MoveDialog collection={collection} document={document} onClose={close} />,
        },
        {
          name: "Reindex",
          icon: RefreshCw,
          perform: () => {
            announce(`Reindexing “${title}”.`);
            return reindex(collection, url);
          },
        },
        {
          name: "Remove",
          icon: Trash2,
          dialog: (close) => (
            <FormDialog
              title={`Remove “${title}”?`}
              submit="Remove"
              kind="danger"
              onClose={close}
              onSubmit={() => removeDocument(collection, url)}
            >
              <p>
                It leaves the collection, and if it was uploaded its file goes too. Reports and chats keep the sources
                that they quote. {RESTORABLE}
              </p>
            </FormDialog>
          ),
        },
      ]}
    />
  );
}

/** Reindexes a document or the whole collection, and says what came of it. */
export async function reindex(collection: string, document: string | null) {
  const result = await reindexCollection(collection, document);
  announce([`Reindexed. ${outcomeOf(result)}.`, ...result.warnings].join(" "));
}
