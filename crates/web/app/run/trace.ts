import type { RunEvent, Usage, Verdict, Worker } from "../api/types";

export interface OutlineSection {
  heading: string;
  /** There are none until it has been checked. */
  claims?: Extract<RunEvent, { type: "written" }>["claims"];
}

/** What a run's events add up to. */
export interface Trace {
  workers: Map<string, Worker>;
  /** By worker, the addresses that it has begun to read. */
  opened: Map<string, Set<string>>;
  /** By worker or section, the passages that it has found, each with the address of its source. */
  found: Map<string, Map<string, string>>;
  /** In the report's order. A section has the id of the worker that writes it. */
  sections: Map<string, OutlineSection>;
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
    opened: new Map(),
    found: new Map(),
    sections: new Map(),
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
      case "opened":
        trace.opened.set(event.worker, (trace.opened.get(event.worker) ?? new Set<string>()).add(event.url));
        break;
      case "found": {
        const passages = trace.found.get(event.worker) ?? new Map<string, string>();
        trace.found.set(event.worker, passages.set(event.quote, event.url));
        break;
      }
      // A run that is resumed tells its outline again.
      case "outlined":
        if (!trace.sections.has(event.section)) trace.sections.set(event.section, { heading: event.heading });
        break;
      case "written":
        trace.sections.set(event.section, { heading: event.heading, claims: event.claims });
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

/** What a worker has read, and what it is still waiting for. A worker's own event lists its finds only now and then. */
export function pagesOf({ opened, pages, unread }: Trace, { id, finds, state }: Worker) {
  const own = [...(opened.get(id) ?? [])];
  const isAtWork = state === "searching" || state === "reading";
  return {
    read: [...new Set([...finds, ...own.filter((url) => pages.has(url))])],
    reading: own.filter((url) => isAtWork && !pages.has(url) && !unread.has(url)),
  };
}

/**
 * The workers that follow up on `parent`, or with none those of the plan. `2.1` follows up on `2`. One that only writes
 * a section is left to the outline.
 */
export function workersUnder({ workers, sections }: Trace, parent?: string): Worker[] {
  const onlyWrites = ({ id, queries, finds }: Worker) =>
    sections.has(id.split("/")[0] ?? id) && queries.length + finds.length === 0;
  const parentOf = (id: string) => workers.get(id.slice(0, Math.max(0, id.lastIndexOf("."))))?.id;
  return [...workers.values()]
    .filter((worker) => parentOf(worker.id) === parent && !onlyWrites(worker))
    .sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
}
