import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { ExportFormat, Run } from "../../api/types";
import { download } from "../../lib/download";
import { moment, size } from "../../lib/format";
import { announce } from "../../lib/toasts";
import { keysOf } from "../../lib/vocabulary";
import { FormDialog } from "../../ui/Dialog";
import { Checkbox, Select, type Values } from "../../ui/Form";
import { ErrorNotice } from "../../ui/Notice";
import { createExport, exportsQuery } from "../queries";

const FORMATS: Record<ExportFormat, [name: string, purpose: string]> = {
  pdf: ["PDF", "Typeset, to send"],
  docx: ["Word", "To edit"],
  pptx: ["Slides", "With sources in the notes"],
  html: ["HTML", "One file, with quotes"],
  markdown: ["Markdown", "Plain text"],
  bibtex: ["BibTeX", "Sources, for LaTeX"],
  ris: ["RIS", "Sources, for Zotero"],
  csv: ["CSV", "The table"],
  screening: ["Screening", "Every decision, as CSV"],
  checklist: ["Checklist", "To check by hand"],
  ledger: ["Ledger", "Claims and quotes"],
  bundle: ["Bundle", "With every source"],
  json: ["JSON", "The whole run"],
};

const STYLES = {
  apa: "APA",
  "chicago-author-date": "Chicago",
  "harvard-cite-them-right": "Harvard",
  ieee: "IEEE",
  mla: "MLA",
  nature: "Nature",
  vancouver: "Vancouver",
};

export function ExportDialog({ run, onClose }: { run: Run; onClose: () => void }) {
  const [format, setFormat] = useState<ExportFormat>("pdf");
  const earlier = useQuery(exportsQuery(run.id));
  const applies: Partial<Record<ExportFormat, boolean>> = {
    csv: run.findings.some(({ table }) => table),
    screening: run.review !== null,
  };
  const isTypeset = ["pdf", "docx", "html"].includes(format);
  const isStyled = isTypeset || format === "pptx";
  const address = (id: string) => `/api/runs/${run.id}/exports/${id}`;
  const save = async (value: Values) => {
    const body = { format, ...(isStyled && { style: value("style"), no_images: !value("images") }) };
    const { id, file_name, warnings } = await createExport(run.id, body);
    download(address(id), file_name);
    for (const warning of warnings) announce(new Error(warning));
  };
  return (
    <FormDialog title="Export" submit="Download" onClose={onClose} onSubmit={save}>
      <fieldset className="tiles">
        <legend className="unseen">Format</legend>
        {keysOf(FORMATS)
          .filter((choice) => applies[choice] ?? true)
          .map((choice) => (
            <label key={choice} className="tile">
              <input type="radio" name="format" checked={choice === format} onChange={() => setFormat(choice)} />
              <span className="strong">{FORMATS[choice][0]}</span> <span className="hint">{FORMATS[choice][1]}</span>
            </label>
          ))}
      </fieldset>
      <Select label="Citation style" name="style" choices={STYLES} disabled={!isStyled} />
      <Checkbox label="Include the sources’ images" name="images" defaultChecked disabled={!isTypeset} />
      <ErrorNotice error={earlier.error} />
      {earlier.data && earlier.data.exports.length > 0 && (
        <details className="fold">
          <summary>Earlier exports</summary>
          <ul className="stack">
            {earlier.data.exports.map(({ id, file_name, bytes, created_at }) => (
              <li key={id}>
                <a href={address(id)} download={file_name}>
                  {file_name}
                </a>{" "}
                <span className="hint">
                  {size(bytes)} · {moment(created_at)}
                </span>
              </li>
            ))}
          </ul>
        </details>
      )}
    </FormDialog>
  );
}
