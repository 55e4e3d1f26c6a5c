import { type ReactNode, useState } from "react";
import type { Upload } from "../api/upload";
import { Attachments } from "./Attachments";
import { ForEditors } from "./Editing";
import { Form, type Values } from "./Form";

interface Props {
  /** What it is for, as a viewer is told in its place. */
  to: string;
  label: string;
  hint: string;
  submit: string;
  onSubmit: (value: Values, file: Upload | undefined) => unknown;
  children: (file: Upload | undefined) => ReactNode;
}

/** A form that opens with one file to upload. */
export function FileForm({ to, label, hint, submit, onSubmit, children }: Props) {
  const [files, setFiles] = useState<Upload[]>([]);
  return (
    <ForEditors to={to}>
      <Form submit={submit} onSubmit={(value) => onSubmit(value, files[0])}>
        <Attachments label={label} hint={hint} files={files} onChange={setFiles} />
        {children(files[0])}
      </Form>
    </ForEditors>
  );
}
