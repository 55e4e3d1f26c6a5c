import "./library.css";
import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, PenLine, RefreshCw } from "lucide-react";
import { Link, useLocation } from "wouter";
import { useAction } from "../lib/action";
import { useDraft } from "../lib/draft";
import { citedTimes, counted, dotted, number } from "../lib/format";
import { useQueryString } from "../lib/hooks";
import { Button } from "../ui/Button";
import { ForEditors } from "../ui/Editing";
import { Page } from "../ui/Page";
import { RemoveButton } from "../ui/RemoveButton";
import { Loaded } from "../ui/States";
import { RESTORABLE } from "../ui/trash";
import { AddDocuments } from "./AddDocuments";
import { type AddToChat, Documents, reindex } from "./Documents";
import { DocumentScreen } from "./DocumentScreen";
import { dismissFailures } from "./failures";
import { collectionsQuery, deleteCollection } from "./queries";

interface Props {
  name: string;
  addToChat: AddToChat;
}

export function Collection({ name, addToChat }: Props) {
  const [parameters] = useQueryString();
  const document = parameters.get("document");
  return document ? (
    <DocumentScreen
      key={document}
      collection={name}
      document={document}
      at={parameters.get("at")}
      addToChat={addToChat}
    />
  ) : (
    <CollectionPage name={name} addToChat={addToChat} />
  );
}

/** A collection comes to exist with its first document, so this may be only a name. */
function CollectionPage({ name, addToChat }: Props) {
  const [, navigate] = useLocation();
  const [, setDraft] = useDraft();
  const library = useQuery(collectionsQuery);
  const summary = library.data?.collections.find((collection) => collection.name === name);
  const reindexing = useAction(() => reindex(name, null));
  const remove = async () => {
    await deleteCollection(name);
    dismissFailures(name);
    navigate("/library");
  };
  const ask = () => {
    setDraft((draft) => ({ ...draft, collections: [name] }));
    navigate("/");
  };
  const actions = summary && (
    <ForEditors>
      <Button kind="primary" icon={PenLine} onClick={ask}>
        Ask it
      </Button>
      <Button icon={RefreshCw} busy={reindexing.isPending} onClick={() => reindexing.mutate()}>
        Reindex
      </Button>
      <RemoveButton verb="Delete" subject={name} onConfirm={remove}>
        The files that were uploaded to it go too. Reports and chats keep the sources that they quote. {RESTORABLE}
      </RemoveButton>
    </ForEditors>
  );
  const lead =
    summary &&
    dotted(counted(summary.documents, "document"), counted(summary.passages, "passage"), citedTimes(summary.citations));
  return (
    <Page
      title={name}
      eyebrow={
        <Link href="/library">
          <ArrowLeft /> Library
        </Link>
      }
      lead={lead}
      actions={actions}
    >
      <ForEditors>
        <AddDocuments collection={name} />
      </ForEditors>
      {summary && summary.embedded < summary.passages && (
        <p className="hint">
          {number(summary.embedded)} of {counted(summary.passages, "passage")} can be found by meaning, and all by their
          words.
        </p>
      )}
      <Loaded query={library}>{() => summary && <Documents collection={name} addToChat={addToChat} />}</Loaded>
    </Page>
  );
}
