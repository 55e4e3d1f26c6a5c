import { X } from "lucide-react";
import { dismiss, toasts } from "../lib/toasts";
import { IconButton } from "./Button";
import { Advice, ErrorText } from "./Notice";

export function Toasts() {
  return (
    <div className="toasts" role="status">
      {toasts.useValue().map(({ id, content }) => (
        <div key={id} className="toast" data-tone={typeof content === "string" ? undefined : "bad"}>
          <div className="grow">
            {typeof content === "string" ? <Advice text={content} /> : <ErrorText error={content} />}
          </div>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
