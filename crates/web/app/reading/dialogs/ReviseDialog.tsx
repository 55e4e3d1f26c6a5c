import type { Finding, Run } from "../../api/types";
import { useShowRun } from "../../run/control";
import { FormDialog } from "../../ui/Dialog";
import { Select, TextArea, type Values } from "../../ui/Form";
import { reviseRun } from "../queries";

/** Without a `section`, it asks which one is meant. */
export function ReviseDialog({ run, section, onClose }: { run: Run; section?: Finding; onClose: () => void }) {
  const show = useShowRun();
  const sections = run.findings.filter(({ level }) => level === 1).map(({ id, heading }) => [id, heading] as const);
  const revise = (value: Values) => {
    const chosen = section?.id ?? value("section");
    const body = { instruction: value("instruction"), section: chosen === "" ? null : chosen, newest: true };
    return reviseRun(run.id, body).then(show);
  };
  const title = section ? `Revise “${section.heading}”` : "Revise this report";
  return (
    <FormDialog title={title} submit="Revise" onClose={onClose} onSubmit={revise}>
      {!section && (
        <Select
          label="Section"
          name="section"
          choices={{ "": "Wherever it applies", ...Object.fromEntries(sections) }}
        />
      )}
      <TextArea
        label="What should change?"
        name="instruction"
        required
        rows={3}
        maxLength={2000}
        hint="A model makes a new version from the newest. Other sections stay word for word, but for a summary that the change would make wrong."
      />
    </FormDialog>
  );
}
