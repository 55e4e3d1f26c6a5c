import "./library.css";
import { useQuery } from "@tanstack/react-query";
import { Globe, Library as LibraryIcon, Plus } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { citedTimes, counted, dotted } from "../lib/format";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { ForEditors } from "../ui/Editing";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { NameInput } from "./NameInput";
import { collectionPath } from "./paths";
import { collectionsQuery } from "./queries";
import { Tree } from "./Tree";

export default function Library() {
  const [, navigate] = useLocation();
  const [isNaming, setNaming] = useState(false);
  return (
    <Page
      title="Library"
      lead="Your own documents, in a folder for each workspace."
      actions={
        <ForEditors>
          <Button icon={Globe} onClick={() => navigate("/read")}>
            Read a page
          </Button>
          <Button kind="primary" icon={Plus} onClick={() => setNaming(true)}>
            New collection
          </Button>
        </ForEditors>
      }
    >
      <Tree>
        <Loaded query={useQuery(collectionsQuery)}>
          {({ collections }) =>
            collections.length === 0 ? (
              <Empty icon={LibraryIcon} title="No collections yet">
                Make one, and drop in PDFs, Word files, spreadsheets or notes.
              </Empty>
            ) : (
              <ul className="list dense">
                {collections.map(({ name, documents, passages, citations }) => (
                  <li key={name} className="item">
                    <LibraryIcon className="muted" />
                    <div className="grow">
                      <Link href={collectionPath(name)} className="row-title small">
                        {name}
                      </Link>
                      <p className="hint">
                        {dotted(counted(documents, "document"), counted(passages, "passage"), citedTimes(citations))}
                      </p>
                    </div>
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
      </Tree>
      {isNaming && (
        <FormDialog
          title="New collection"
          submit="Add documents"
          onClose={() => setNaming(false)}
          onSubmit={(value) => navigate(collectionPath(value("name").trim()))}
        >
          <NameInput />
        </FormDialog>
      )}
    </Page>
  );
}
