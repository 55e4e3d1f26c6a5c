import { X } from "lucide-react";
import { type ReactNode, type SyntheticEvent, useLayoutEffect, useRef, useState } from "react";
import { Button, IconButton } from "./Button";
import { Form, type FormProps } from "./Form";

interface Props {
  title: string;
  onClose: () => void;
  children?: ReactNode;
}

/** Whether an event came from this dialog, and not from another that was opened within it. */
const isOwn = ({ target, currentTarget }: SyntheticEvent) =>
  (target as Element).closest("dialog") === currentTarget.closest("dialog");

interface ModalProps extends Props {
  className: string;
  /** If it is given, Esc calls it and leaves the dialog open. */
  onEscape?: () => void;
}

/** Open for as long as it is mounted. The browser traps the focus, and gives it back. */
export function Modal({ title, className, onClose, onEscape, children }: ModalProps) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("input, textarea, select")?.focus();
    return () => dialog?.close();
  }, []);
  const escape = (event: SyntheticEvent) => {
    if (!onEscape || !isOwn(event)) return;
    event.preventDefault();
    onEscape();
  };
  return (
    <dialog
      ref={ref}
      className={className}
      aria-label={title}
      onClose={({ currentTarget }) => !currentTarget.open && onClose()}
      // A browser lets `cancel` be prevented only once in a row, so the key itself is caught too.
      onKeyDown={(event) => event.key === "Escape" && !event.nativeEvent.isComposing && escape(event)}
      onCancel={escape}
      // A stray click outside must not throw away what was filled in, nor a double click close what it has just opened.
      onMouseDown={({ target, currentTarget, detail }) =>
        detail < 2 &&
        target === currentTarget &&
        !currentTarget.querySelector("form :is(input, textarea, select)") &&
        onClose()
      }
    >
      {children}
    </dialog>
  );
}

/** Once something has been typed in it, neither Esc nor its Close button closes it without asking. */
export function Dialog({ title, onClose, children }: Props) {
  const [hasText, setHasText] = useState(false);
  const [isAsking, setAsking] = useState(false);
  const ask = hasText ? () => setAsking(true) : undefined;
  const noteText = (event: SyntheticEvent) => {
    const isText = (event.target as Element).matches("textarea, input:not([type=checkbox], [type=radio])");
    if (isText && isOwn(event)) setHasText(true);
  };
  return (
    <Modal title={title} className="dialog" onClose={onClose} onEscape={ask}>
      <div className="dialog-body" onChange={noteText}>
        <header className="row">
          <h2 className="grow">{title}</h2>
          <IconButton icon={X} label="Close" onClick={ask ?? onClose} />
        </header>
        {children}
      </div>
      {isAsking && (
        <Modal title="Discard what you typed?" className="dialog" onClose={() => setAsking(false)}>
          <div className="dialog-body">
            <h2>Discard what you typed?</h2>
            <div className="row form-actions">
              <Button kind="quiet" onClick={() => setAsking(false)}>
                Keep editing
              </Button>
              <Button kind="danger" onClick={onClose}>
                Discard
              </Button>
            </div>
          </div>
        </Modal>
      )}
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
