import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, FolderInput, MessageSquarePlus } from "lucide-react";
import { useLayoutEffect } from "react";
import { Link, useLocation } from "wouter";
import { useAction } from "../lib/action";
import { citedTimes, date, dotted, place } from "../lib/format";
import { Button } from "../ui/Button";
import { DialogButton, ForEditors } from "../ui/Editing";
import { Warnings } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/States";
import type { AddToChat } from "./Documents";
import { MoveDialog } from "./MoveDialog";
import { Passages } from "./Passages";
import { collectionPath, documentPath } from "./paths";
import { documentQuery } from "./queries";

interface Props {
  collection: string;
  document: string;
  at: string | null;
  addToChat: AddToChat;
}

/** A document as the passages that a search sees, open at the one that holds the byte `at`. */
export function DocumentScreen({ collection, document, at, addToChat }: Props) {
  const [, navigate] = useLocation();
  const query = useQuery(documentQuery(collection, document));
  const { data } = query;
  const adding = useAction(addToChat);
  useLayoutEffect(() => {
    if (at === null) scrollTo(0, 0);
  }, [at]);
  const lead =
    data &&
    dotted(
      place(data.url),
      data.authors.join(", "),
      data.published,
      `read on ${date(data.read_at)}`,
      citedTimes(data.citations),
    );
  const actions = data && (
    <ForEditors>
      <Button
        icon={MessageSquarePlus}
        busy={adding.isPending}
        onClick={() => adding.mutate({ kind: "document", collection, document: data.url })}
      >
        Add to chat
      </Button>
      <DialogButton
        icon={FolderInput}
        dialog={(close) => (
          <MoveDialog
            collection={collection}
            document={data}
            onMoved={(to) => navigate(documentPath(to, data.url), { replace: true })}
            onClose={close}
          />
        )}
      >
        Move to collection…
      </DialogButton>
    </ForEditors>
  );
  return (
    <Page
      title={data?.title ?? "Document"}
      lead={lead}
      actions={actions}
      eyebrow={
        <Link href={collectionPath(collection)}>
          <ArrowLeft /> {collection}
        </Link>
      }
    >
      <Loaded query={query}>
        {(detail) => (
          <>
            <Warnings warnings={detail.warnings} />
            <Passages detail={detail} at={at} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
