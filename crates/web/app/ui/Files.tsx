import { FileText, Paperclip, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button, type ButtonProps } from "./Button";

type OnFiles = (files: File[]) => void;

/** Takes files that are dropped on it. Each holds a `FileButton`, for those who do not drag. */
export function DropArea({
  className,
  onFiles,
  onFolders,
  children,
}: {
  className: string;
  onFiles: OnFiles;
  /** Without it, a folder is taken for a file that cannot be sent. */
  onFolders?: (folders: FileSystemDirectoryEntry[]) => void;
  children: ReactNode;
}) {
  const [isOver, setOver] = useState(false);
  return (
    <div
      className={className}
      data-dropping={isOver || undefined}
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        setOver(false);
        if (event.dataTransfer.files.length === 0) return;
        event.preventDefault();
        const files: File[] = [];
        const folders: FileSystemDirectoryEntry[] = [];
        for (const item of event.dataTransfer.items) {
          const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
          if (onFolders && entry?.isDirectory) folders.push(entry as FileSystemDirectoryEntry);
          else if (file) files.push(file);
        }
        if (files.length > 0) onFiles(files);
        if (folders.length > 0) onFolders?.(folders);
      }}
    >
      {children}
    </div>
  );
}

interface FileButtonProps extends ButtonProps {
  onFiles: OnFiles;
  multiple?: boolean;
  /** Chooses a folder, and gives every file in it and in its subfolders. */
  folder?: boolean;
}

export function FileButton({ onFiles, multiple, folder, ...button }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={Paperclip} onClick={() => input.current?.click()} {...button} />
      <input
        ref={input}
        type="file"
        hidden
        multiple={multiple}
        {...(folder && { webkitdirectory: "" })}
        onChange={({ currentTarget }) => {
          onFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

export function Chip({
  icon: Icon = FileText,
  name,
  onRemove,
}: {
  icon?: ButtonProps["icon"];
  name: string;
  onRemove: () => void;
}) {
  return (
    <span className="chip">
      <Icon />
      <span className="clip">{name}</span>
      <button type="button" aria-label={`Remove ${name}`} onClick={onRemove}>
        <X />
      </button>
    </span>
  );
}
