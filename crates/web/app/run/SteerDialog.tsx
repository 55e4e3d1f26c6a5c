import { useState } from "react";
import type { Run } from "../api/types";
import type { Upload } from "../api/upload";
import { items } from "../lib/format";
import { toggled } from "../lib/lists";
import { hasEnded } from "../lib/vocabulary";
import { Attachments } from "../ui/Attachments";
import { FormDialog } from "../ui/Dialog";
import { Checkbox, TextArea, type Values } from "../ui/Form";
import { useShowRun } from "./control";
import { amendRun } from "./queries";

export function SteerDialog({ run, onClose }: { run: Run; onClose: () => void }) {
  const show = useShowRun();
  const [files, setFiles] = useState<Upload[]>([]);
  const [exclude, setExclude] = useState<string[]>([]);
  const steer = (value: Values) => {
    const add = [...items(value("add"), /\s/), ...files.map(({ file }) => file)];
    return amendRun(run.id, { add, exclude }).then(show);
  };
  return (
    <FormDialog title="Add or rule out sources" submit="Apply" onClose={onClose} onSubmit={steer}>
      {hasEnded(run.status) && <p className="muted">This makes a new run, which redoes only what changes.</p>}
      {run.claims.some(({ edit }) => edit) && (
        <p className="muted">Its report is written afresh, and may lack the sentences that people have edited here.</p>
      )}
      <TextArea label="Also read these pages" name="add" rows={2} placeholder="https://" hint="One address a line." />
      <Attachments label="Add files" hint="Or drop them here." multiple files={files} onChange={setFiles} />
      {run.sources.length > 0 && (
        <fieldset className="field">
          <legend>Rule out</legend>
          <div className="stack scroll-box">
            {run.sources.map(({ url, title }) => (
              <Checkbox
                key={url}
                label={title || url}
                checked={exclude.includes(url)}
                onChange={() => setExclude(toggled(exclude, url))}
              />
            ))}
          </div>
        </fieldset>
      )}
    </FormDialog>
  );
}
