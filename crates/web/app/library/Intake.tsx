import { Check, CircleAlert, Globe, Upload } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { items, size } from "../lib/format";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { DropArea, FileButton } from "../ui/Files";
import { TextArea, type Values } from "../ui/Form";
import { ErrorText } from "../ui/Notice";
import { announce } from "../ui/Toasts";
import { type Import, enqueue, imports, outcomeOf } from "./imports";
import { ofCollection } from "./paths";

/** Where documents come into a collection, with how each is faring. */
export function Intake({ collection }: { collection: string }) {
  const [isAddingPages, setAddingPages] = useState(false);
  const own = imports.useValue().filter((entry) => entry.collection === collection);
  const add = (files: File[]) => enqueue(collection, files);
  const addPages = async (value: Values) => {
    const result = await ok(
      api.POST("/api/library/{collection}/sources", {
        ...ofCollection(collection),
        body: { sources: items(value("pages"), /\s/) },
      }),
    );
    announce([`${outcomeOf(result)}.`, ...result.warnings].join(" "));
  };
  return (
    <>
      <DropArea className="drop" onFiles={add}>
        <Upload />
        <p>
          <span className="strong">Drop files here.</span>{" "}
          <span className="muted">PDF, Word, EPUB, spreadsheets, web pages, notes or code.</span>
        </p>
        <div className="row">
          <FileButton multiple onFiles={add}>
            Choose files
          </FileButton>
          <Button icon={Globe} onClick={() => setAddingPages(true)}>
            Add web pages
          </Button>
        </div>
      </DropArea>
      {own.length > 0 && (
        <ul className="list" aria-label="Uploads" aria-live="polite">
          {own.map((entry, index) => (
            <ImportRow key={index} entry={entry} />
          ))}
        </ul>
      )}
      {isAddingPages && (
        <FormDialog title="Add web pages" submit="Add" onClose={() => setAddingPages(false)} onSubmit={addPages}>
          <TextArea label="Addresses" name="pages" required placeholder="https://" hint="One a line." />
        </FormDialog>
      )}
    </>
  );
}

function ImportRow({ entry: { file, sent, result, error } }: { entry: Import }) {
  const failure = error ?? result?.failed[0]?.error;
  return (
    <li className="import">
      <span className="clip">
        {file.name} <span className="hint">{size(file.size)}</span>
      </span>
      {failure ? (
        <span className="status" data-tone="bad">
          <CircleAlert />
          Not added
        </span>
      ) : result ? (
        <span className="status" data-tone="good">
          <Check />
          {outcomeOf(result)}
        </span>
      ) : sent === undefined ? (
        <span className="status">Waiting</span>
      ) : sent < 1 ? (
        <progress aria-label={`Sending ${file.name}`} value={sent} />
      ) : (
        <span className="status" data-tone="accent">
          <span className="spinner" />
          Reading and indexing
        </span>
      )}
      {failure && (
        <div className="span hint">
          <ErrorText error={failure} />
        </div>
      )}
      {result?.warnings.map((warning) => (
        <p key={warning} className="span hint">
          {warning}
        </p>
      ))}
    </li>
  );
}
