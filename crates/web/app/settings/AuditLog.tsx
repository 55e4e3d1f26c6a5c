import { ScrollText } from "lucide-react";
import type { LogEntry } from "../api/types";
import { deedOf } from "../lib/deeds";
import { dotted, humanised, moment } from "../lib/format";
import { useQueryString } from "../lib/hooks";
import { useSession } from "../lib/session";
import { Segments } from "../ui/Form";
import { Section } from "../ui/Page";
import { Empty, Loaded, More } from "../ui/States";
import { UndoButton } from "../ui/UndoButton";
import { undoRecord, useLog } from "./queries";

export function AuditLog() {
  const [parameters, change] = useQueryString();
  const { user } = useSession();
  const scope = parameters.get("of") === "installation" ? "installation" : "workspace";
  const log = useLog(scope);
  const scopes = (
    <Segments
      label="Log"
      choices={{ workspace: "Workspace", installation: "Installation" }}
      value={scope}
      onChange={(of) => change({ of })}
    />
  );
  return (
    <Section
      title="Audit log"
      lead="Every action that wrote or reached out, and every refusal."
      actions={user.is_admin && scopes}
    >
      <Loaded query={log}>
        {(records) =>
          records.length === 0 ? (
            <Empty icon={ScrollText} title="Nothing has been done yet" />
          ) : (
            <ul className="list dense">
              {records.map((record) => (
                <Entry key={record.id} entry={record} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <More query={log} />
    </Section>
  );
}

const WAYS: Record<string, string> = { cli: "command line", http: "studio or API", mcp: "MCP", clock: "on schedule" };

function Entry({ entry }: { entry: LogEntry }) {
  const { id, at, actor, via, action, subject, input, error, may_undo, is_undone } = entry;
  const deed = `${deedOf(action)}${subject ? `: ${subject}` : ""}`;
  const facts: Record<string, string> = {
    Action: action,
    ...(error && { Reason: humanised(error.toLowerCase()) }),
    ...factsOf(input),
  };
  return (
    <li className="log-entry">
      <details>
        <summary>
          <span className="clip grow" dir="auto">
            <span className="strong">{actor || "Someone"}</span> {deed}
          </span>
          {error && (
            <span className="tag bad">{["FORBIDDEN", "UNAUTHORIZED"].includes(error) ? "Refused" : "Failed"}</span>
          )}
          <span className="hint">
            {dotted(
              via.replace(/^\w+/, (way) => WAYS[way] ?? way),
              moment(at),
            )}
          </span>
        </summary>
        <dl className="facts">
          {Object.entries(facts).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd dir="auto">{value}</dd>
            </div>
          ))}
        </dl>
      </details>
      {is_undone && <span className="tag">Undone</span>}
      {may_undo && <UndoButton subject={`“${deed}”`} onUndo={(force) => undoRecord(id, force)} />}
    </li>
  );
}

/** The fields of an action's input that were given, as text. */
function factsOf(input: unknown): Record<string, string> {
  const facts = Object.entries(input ?? {}).map(([name, value]) => [humanised(name), inWords(value)] as const);
  return Object.fromEntries(facts.filter(([, value]) => value !== ""));
}

function inWords(value: unknown): string {
  if (typeof value === "string" || typeof value === "number") return String(value);
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (Array.isArray(value)) return value.map(inWords).filter(Boolean).join("; ");
  return Object.entries(factsOf(value))
    .map(([name, text]) => `${name}: ${text}`)
    .join(", ");
}
