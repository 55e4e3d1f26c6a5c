import { X } from "lucide-react";
import { useSyncExternalStore } from "react";
import { IconButton } from "./Button";
import { ErrorText } from "./Notice";

const SHOWN_FOR_MS = 5_000;

let toasts: { id: number; content: string | Error }[] = [];
let lastId = 0;
const listeners = new Set<() => void>();

function show(next: typeof toasts) {
  toasts = next;
  listeners.forEach((listener) => listener());
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

const dismiss = (id: number) => show(toasts.filter((toast) => toast.id !== id));

/** News goes by itself. An error stays until it is dismissed. */
export function announce(content: string | Error) {
  const id = ++lastId;
  show([...toasts.filter((toast) => String(toast.content) !== String(content)), { id, content }]);
  if (typeof content === "string") setTimeout(() => dismiss(id), SHOWN_FOR_MS);
}

export function Toasts() {
  return (
    <div className="toasts" role="status">
      {useSyncExternalStore(subscribe, () => toasts).map(({ id, content }) => (
        <div key={id} className="toast" data-tone={typeof content === "string" ? undefined : "bad"}>
          <div className="grow">{typeof content === "string" ? content : <ErrorText error={content} />}</div>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
