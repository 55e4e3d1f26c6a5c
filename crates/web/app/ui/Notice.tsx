import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { capitalised, counted } from "../lib/format";

const ICONS = { info: Info, warn: TriangleAlert, bad: CircleAlert };

export function Notice({
  tone = "info",
  action,
  children,
}: {
  tone?: keyof typeof ICONS;
  action?: ReactNode;
  children: ReactNode;
}) {
  const Icon = ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : undefined}>
      <Icon />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

/** Text from the server, with what it has in backticks set as code. */
export function Coded({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

interface Failure {
  message: string;
  hint?: string;
}

export function ErrorText({ error }: { error: Failure }) {
  // A message may open with the name of a file or a setting, whose case matters.
  const message = /^[a-z]+ /.test(error.message) ? capitalised(error.message) : error.message;
  return (
    <>
      <p className="strong">
        <Coded text={message} />
      </p>
      {error.hint && (
        <p>
          <Coded text={error.hint} />
        </p>
      )}
    </>
  );
}

export function ErrorNotice({ error, action }: { error: Failure | null | undefined; action?: ReactNode }) {
  return (
    error && (
      <Notice tone="bad" action={action}>
        <ErrorText error={error} />
      </Notice>
    )
  );
}

/** Each once. With `folds`, they take one line until they are opened. */
export function Warnings({ warnings, folds }: { warnings: string[]; folds?: boolean }) {
  const lines = [...new Set(warnings)].map((warning) => (
    <p key={warning}>
      <Coded text={warning} />
    </p>
  ));
  if (lines.length === 0) return null;
  return (
    <Notice tone="warn">
      {folds ? (
        <details>
          <summary className="strong">{counted(lines.length, "warning")}</summary>
          {lines}
        </details>
      ) : (
        lines
      )}
    </Notice>
  );
}
