import { useAction } from "../api/action";
import { type Upload, upload } from "../api/upload";
import { Chip, DropArea, FileButton } from "./Files";

interface Props {
  label: string;
  hint: string;
  multiple?: boolean;
  files: Upload[];
  onChange: (files: Upload[]) => void;
}

/** A field whose value is files, which are uploaded as soon as they are chosen or dropped. */
export function Attachments({ label, hint, multiple, files, onChange }: Props) {
  const attach = useAction(async (chosen: File[]) => {
    const added = await Promise.all((multiple ? chosen : chosen.slice(0, 1)).map(upload));
    onChange(multiple ? withUploads(files, added) : added);
  });
  return (
    <DropArea className="drop slim" onFiles={attach.mutate}>
      <FileButton multiple={multiple} busy={attach.isPending} onFiles={attach.mutate}>
        {label}
      </FileButton>
      {files.length === 0 && <span className="muted grow">{hint}</span>}
      {files.map((file) => (
        <Chip key={file.file} name={file.name} onRemove={() => onChange(files.filter((other) => other !== file))} />
      ))}
    </DropArea>
  );
}

export const withUploads = (files: Upload[], added: Upload[]) => [
  ...new Map([...files, ...added].map((file) => [file.file, file])).values(),
];
