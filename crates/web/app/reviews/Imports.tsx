import { useState } from "react";
import type { Upload } from "../api/upload";
import { announce } from "../lib/toasts";
import { Attachments } from "../ui/Attachments";
import { FormDialog } from "../ui/Dialog";
import { importRecords } from "./queries";

/** The fields for files of records and of decisions, and what a request says of them. */
export function useImports() {
  const [records, setRecords] = useState<Upload[]>([]);
  const [decisions, setDecisions] = useState<Upload[]>([]);
  const fields = (
    <>
      <Attachments
        label="Choose records"
        hint="Or drop them here: RIS, BibTeX, PubMed, Web of Science, EndNote, CSV or XLSX."
        multiple
        files={records}
        onChange={setRecords}
      />
      <details className="fold">
        <summary>Go on from saved decisions</summary>
        <Attachments
          label="Choose decisions"
          hint="A file saved here, or by the command line."
          files={decisions}
          onChange={setDecisions}
        />
      </details>
    </>
  );
  return { fields, body: { records: records.map(({ file }) => file), decisions: decisions[0]?.file } };
}

export function showWarnings({ warnings }: { warnings: string[] }) {
  for (const warning of warnings) announce(new Error(warning));
}

export function ImportDialog({ review, onClose }: { review: string; onClose: () => void }) {
  const { fields, body } = useImports();
  const submit = () => importRecords(review, body).then(showWarnings);
  return (
    <FormDialog title="Import records" submit="Import" onClose={onClose} onSubmit={submit}>
      {fields}
    </FormDialog>
  );
}
