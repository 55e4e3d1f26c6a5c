import type { RunEvent, Usage, Verdict, Worker } from "../api/types";

/** What a run's events add up to. */
export interface Trace {
  workers: Map<string, Worker>;
  /** Hits by query. */
  hits: Map<string, number>;
  /** Titles by address. */
  pages: Map<string, string>;
  /** Reasons by address. */
  unread: Map<string, string>;
  /** By wording. A claim that was rejected has no verdict. */
  claims: Map<string, Verdict | null>;
  notes: string[];
  warnings: string[];
  usage?: Usage;
  /** When the run last did anything. */
  at?: string;
}

export function traceOf(events: RunEvent[]): Trace {
  const trace: Trace = {
    workers: new Map(),
    hits: new Map(),
    pages: new Map(),
    unread: new Map(),
    claims: new Map(),
    notes: [],
    warnings: [],
    at: events.at(-1)?.at,
  };
  for (const event of events) {
    switch (event.type) {
      case "worker":
        trace.workers.set(event.worker.id, event.worker);
        break;
      case "searched":
        trace.hits.set(event.query, (trace.hits.get(event.query) ?? 0) + event.hits);
        break;
      case "read":
        trace.pages.set(event.url, event.title);
        break;
      case "unread":
        trace.unread.set(event.url, event.reason);
        break;
      case "checked":
        trace.claims.set(event.text, event.verdict);
        break;
      case "rejected":
        trace.claims.set(event.text, null);
        break;
      case "spent":
        trace.usage = event.usage;
        break;
      case "warning":
        trace.warnings.push(event.message);
        break;
      case "retrying":
        trace.warnings.push(`Attempt ${event.attempt}: ${event.reason}`);
        break;
      case "recalled":
        trace.notes.push(`Reusing the evidence for “${event.question}”.`);
        break;
      case "indexed":
        trace.notes.push(`Documents indexed: ${event.documents}. Unreadable: ${event.unreadable}.`);
        break;
      case "amended":
        trace.notes.push(`Sources added: ${event.added.length}. Excluded: ${event.excluded.length}.`);
        break;
      case "note":
        trace.notes.push(`${event.author}: ${event.text}`);
        break;
    }
  }
  return trace;
}

/** The workers that follow up on `parent`, or with none those of the plan. `2.1` follows up on `2`. */
export function workersUnder({ workers }: Trace, parent?: string): Worker[] {
  const parentOf = (id: string) => workers.get(id.slice(0, Math.max(0, id.lastIndexOf("."))))?.id;
  return [...workers.values()]
    .filter(({ id }) => parentOf(id) === parent)
    .sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
}
