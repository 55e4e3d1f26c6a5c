import { FileText, Paperclip, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button, type ButtonProps } from "./Button";

type OnFiles = (files: File[]) => void;

/** Takes files that are dropped on it. Each holds a `FileButton`, for those who do not drag. */
export function DropArea({
  className,
  onFiles,
  children,
}: {
  className: string;
  onFiles: OnFiles;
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
        onFiles([...event.dataTransfer.files]);
      }}
    >
      {children}
    </div>
  );
}

export function FileButton({ onFiles, multiple, ...button }: ButtonProps & { onFiles: OnFiles; multiple?: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={Paperclip} onClick={() => input.current?.click()} {...button} />
      <input
        ref={input}
        type="file"
        hidden
        multiple={multiple}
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
