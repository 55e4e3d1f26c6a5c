import "../styles/formatted.css";
import "./library.css";
import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, BookmarkPlus, Globe } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import type { SavedPage } from "../api/types";
import { dotted, moment } from "../lib/format";
import { useQueryString } from "../lib/hooks";
import { Address } from "../ui/Address";
import { FormDialog } from "../ui/Dialog";
import { DialogButton, ForEditors } from "../ui/Editing";
import { Form, Input, TextArea, type Values } from "../ui/Form";
import { Notice, Warnings } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { PageText, readerPath } from "./PageText";
import { collectionPath } from "./paths";
import { readerQuery, savePage } from "./queries";

export default function Reader() {
  const url = useQueryString()[0].get("url") ?? "";
  return <Reading key={url} url={url} />;
}

function Reading({ url }: { url: string }) {
  const [, navigate] = useLocation();
  const [saved, setSaved] = useState<SavedPage>();
  const query = useQuery({
    ...readerQuery(url),
    // A link from elsewhere must not be enough to make the server fetch a page.
    enabled: url !== "" && history.state === "asked",
  });
  const page = query.data;
  const open = (value: Values) => {
    const typed = value("url").trim();
    const address = typed.includes("://") ? typed : `https://${typed}`;
    navigate(readerPath(address), { state: "asked", replace: address === url });
    if (address === url) void query.refetch();
  };
  const follow = (address: string) => {
    navigate(readerPath(address), { state: "asked" });
    scrollTo(0, 0);
  };
  const save = async (value: Values) =>
    setSaved(await savePage({ url, collection: value("collection"), note: value("note") || null }));
  return (
    <Page
      title={page?.title ? page.title : "Reader"}
      eyebrow={
        <Link href={page ? "/read" : "/library"}>
          <ArrowLeft /> {page ? "Read another page" : "Library"}
        </Link>
      }
      lead={
        page && (
          <>
            <Address url={page.url} /> {dotted(" ", page.authors.join(", "), page.published, !saved && "not kept")}
          </>
        )
      }
      actions={
        page &&
        !saved && (
          <DialogButton
            kind="primary"
            icon={BookmarkPlus}
            dialog={(close) => (
              <FormDialog title="Save this page" submit="Save" onClose={close} onSubmit={save}>
                <Input
                  label="Collection"
                  name="collection"
                  required
                  defaultValue="Saved pages"
                  hint="It is read again, and kept with its address and the time."
                />
                <TextArea
                  label="Note"
                  name="note"
                  maxLength={2000}
                  hint="If the page was saved before, this is added to its note."
                />
              </FormDialog>
            )}
          >
            Save…
          </DialogButton>
        )
      }
    >
      {!page && (
        <ForEditors to="open pages">
          <Form inline submit="Read" onSubmit={open}>
            <Input label="Web address" name="url" inputMode="url" required placeholder="https://" defaultValue={url} />
          </Form>
        </ForEditors>
      )}
      {saved && (
        <Notice>
          Saved in <Link href={collectionPath(saved.collection)}>{saved.collection}</Link> on {moment(saved.read_at)},
          and added to the workspace’s <Link href="/workspace/items">items</Link>.
        </Notice>
      )}
      {query.isPending && !query.isFetching ? (
        <Empty icon={Globe} title="Read any page without its clutter">
          Nothing is kept until you save it.
        </Empty>
      ) : (
        <Loaded query={query}>
          {(opened) => (
            <article className="stack">
              <Warnings warnings={opened.warnings} />
              <PageText page={opened} onFollow={follow} />
            </article>
          )}
        </Loaded>
      )}
    </Page>
  );
}
