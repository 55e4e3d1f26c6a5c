import { X } from "lucide-react";
import { createStore } from "../lib/store";
import { IconButton } from "./Button";
import { Coded, ErrorText } from "./Notice";

const SHOWN_FOR_MS = 5_000;

const toasts = createStore<{ id: number; content: string | Error }[]>([]);
let lastId = 0;

const dismiss = (id: number) => toasts.set(toasts.get().filter((toast) => toast.id !== id));

/** News goes by itself. An error stays until it is dismissed. */
export function announce(content: string | Error) {
  const id = ++lastId;
  toasts.set([...toasts.get().filter((toast) => String(toast.content) !== String(content)), { id, content }]);
  if (typeof content === "string") setTimeout(() => dismiss(id), SHOWN_FOR_MS);
}

export function Toasts() {
  return (
    <div className="toasts" role="status">
      {toasts.useValue().map(({ id, content }) => (
        <div key={id} className="toast" data-tone={typeof content === "string" ? undefined : "bad"}>
          <div className="grow">
            {typeof content === "string" ? <Coded text={content} /> : <ErrorText error={content} />}
          </div>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
