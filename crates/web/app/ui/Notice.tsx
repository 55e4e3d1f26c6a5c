import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import { type ReactNode, use } from "react";
import { inStudioTerms, needsAdministrator } from "../lib/advice";
import { capitalised, counted } from "../lib/format";
import { SessionContext } from "../lib/session";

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

/** A hint or a warning from the server, which names what is on the screen in place of commands and keys. */
export function Advice({ text }: { text: string }) {
  const advice = inStudioTerms(text);
  const isBeyondReader = use(SessionContext)?.user.is_admin === false && needsAdministrator(advice);
  return <Coded text={isBeyondReader ? `${advice} Those settings are for an administrator.` : advice} />;
}

interface Failure {
  message: string;
  hint?: string;
}

export function ErrorText({ error }: { error: Failure }) {
  const said = inStudioTerms(error.message);
  // A message may open with the name of a file, whose case matters.
  const message = /^[a-z]+ /.test(said) ? capitalised(said) : said;
  return (
    <>
      <p className="strong">
        <Coded text={message} />
      </p>
      {error.hint && (
        <p>
          <Advice text={error.hint} />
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
      <Advice text={warning} />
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
