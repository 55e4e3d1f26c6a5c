import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { Button, IconButton } from "./Button";
import { Form, type FormProps } from "./Form";

interface Props {
  title: string;
  onClose: () => void;
  children?: ReactNode;
}

/** Open for as long as it is mounted. The browser traps the focus, and gives it back. */
export function Modal({ title, className, onClose, children }: Props & { className: string }) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("input, textarea, select")?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={className}
      aria-label={title}
      onClose={({ currentTarget }) => !currentTarget.open && onClose()}
      // A stray click outside must not throw away what was filled in.
      onMouseDown={({ target, currentTarget }) =>
        target === currentTarget && !currentTarget.querySelector("form :is(input, textarea, select)") && onClose()
      }
    >
      {children}
    </dialog>
  );
}

export function Dialog({ title, onClose, children }: Props) {
  return (
    <Modal title={title} className="dialog" onClose={onClose}>
      <div className="dialog-body">
        <header className="row">
          <h2 className="grow">{title}</h2>
          <IconButton icon={X} label="Close" onClick={onClose} />
        </header>
        {children}
      </div>
    </Modal>
  );
}

/** A dialog that closes when its form has succeeded. */
export function FormDialog({ title, onClose, onSubmit, ...form }: Props & FormProps) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form
        {...form}
        aside={
          <Button kind="quiet" onClick={onClose}>
            Cancel
          </Button>
        }
        onSubmit={async (value) => {
          await onSubmit(value);
          onClose();
        }}
      />
    </Dialog>
  );
}
