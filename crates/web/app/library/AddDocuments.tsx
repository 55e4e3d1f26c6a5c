import { FolderOpen, Globe, Upload } from "lucide-react";
import { useState } from "react";
import { useAction } from "../lib/action";
import { items } from "../lib/format";
import { announce } from "../lib/toasts";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { DropArea, FileButton } from "../ui/Files";
import { TextArea, type Values } from "../ui/Form";
import { addChosenFolder, addDroppedFolders } from "./folders";
import { enqueue, outcomeOf } from "./imports";
import { addSources } from "./queries";
import { Uploads } from "./Uploads";

/** Where documents come into a collection, with how each is faring. */
export function AddDocuments({ collection }: { collection: string }) {
  const [isAddingPages, setAddingPages] = useState(false);
  const add = (files: File[]) => enqueue(collection, files);
  const chosen = useAction((files: File[]) => addChosenFolder(collection, files));
  const dropped = useAction((folders: FileSystemDirectoryEntry[]) => addDroppedFolders(collection, folders));
  const addPages = async (value: Values) => {
    const result = await addSources(collection, items(value("pages"), /\s/));
    announce([`${outcomeOf(result)}.`, ...result.warnings].join(" "));
  };
  return (
    <>
      <DropArea className="drop" onFiles={add} onFolders={dropped.mutate}>
        <Upload />
        <p>
          <span className="strong">Drop files or folders here.</span>{" "}
          <span className="muted">
            PDF, Word, ODT, RTF, slides, spreadsheets, EPUB, JATS, email, web pages, notes or code.
          </span>
        </p>
        <div className="row">
          <FileButton multiple onFiles={add}>
            Choose files
          </FileButton>
          <FileButton folder icon={FolderOpen} busy={chosen.isPending || dropped.isPending} onFiles={chosen.mutate}>
            Choose a folder
          </FileButton>
          <Button icon={Globe} onClick={() => setAddingPages(true)}>
            Add web pages
          </Button>
        </div>
      </DropArea>
      <Uploads collection={collection} />
      {isAddingPages && (
        <FormDialog title="Add web pages" submit="Add" onClose={() => setAddingPages(false)} onSubmit={addPages}>
          <TextArea label="Addresses" name="pages" required placeholder="https://" hint="One a line." />
        </FormDialog>
      )}
    </>
  );
}
