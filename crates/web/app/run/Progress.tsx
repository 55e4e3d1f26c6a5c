import { Check, FileText, Search } from "lucide-react";
import { useIsConnected } from "../api/connection";
import type { Run, Worker } from "../api/types";
import { compact, counted, duration, humanised, money, number, place } from "../lib/format";
import { useClock } from "../lib/hooks";
import { Address } from "../ui/Address";
import { Section } from "../ui/Page";
import { VerdictMark } from "../ui/Verdict";
import { Outline } from "./Outline";
import { Passages } from "./Passages";
import { type Trace, pagesOf, workersUnder } from "./trace";

const LATEST_CLAIMS = 12;

export function Progress({ run, trace }: { run: Run; trace: Trace }) {
  const found = new Set([...trace.workers.values()].flatMap((worker) => pagesOf(trace, worker).read));
  const loose = [...trace.pages.keys()].filter((url) => !found.has(url));
  const isMoving = useIsConnected() && run.status === "running";
  return (
    <>
      <Spend run={run} trace={trace} />
      <div className="progress">
        <Section title="Lines of inquiry">
          {trace.workers.size + loose.length === 0 && (
            <p className="muted">
              {run.status === "queued" ? "Waiting for its turn." : "Nothing has been searched yet."}
            </p>
          )}
          <Workers trace={trace} isMoving={isMoving} />
          {loose.length > 0 && (
            <ul className="finds">
              {loose.slice(-50).map((url) => (
                <Find key={url} url={url} trace={trace} />
              ))}
            </ul>
          )}
          {trace.unread.size > 0 && (
            <details className="fold">
              <summary>{counted(trace.unread.size, "page")} not read</summary>
              <ul className="stack hint">
                {[...trace.unread].map(([url, reason]) => (
                  <li key={url}>
                    <Address url={url} />: {reason}
                  </li>
                ))}
              </ul>
            </details>
          )}
          {trace.notes.map((note, index) => (
            <p key={index} className="hint">
              {note}
            </p>
          ))}
        </Section>
        <div className="progress-report">
          {trace.sections.size > 0 && (
            <Section title="The report so far">
              <Outline trace={trace} isMoving={isMoving} />
            </Section>
          )}
          <Section title="Claims, as they are checked">
            {trace.claims.size === 0 && <p className="muted">They appear here once the writing starts.</p>}
            <ul className="live-claims">
              {[...trace.claims]
                .slice(-LATEST_CLAIMS)
                .reverse()
                .map(([text, verdict]) => (
                  <li key={text}>
                    {verdict ? <VerdictMark verdict={verdict} /> : <span className="status">Rejected</span>}
                    <p dir="auto">{verdict ? text : <s>{text}</s>}</p>
                  </li>
                ))}
            </ul>
          </Section>
        </div>
      </div>
    </>
  );
}

function Spend({ run, trace }: { run: Run; trace: Trace }) {
  const usage = trace.usage ?? run.usage;
  const { budget } = run.dials;
  // The server counts time up to the last finished step, and the clock should not stand still during a long one.
  const now = useClock();
  const idle = useIsConnected() && run.status === "running" && trace.at ? Math.max(0, now - Date.parse(trace.at)) : 0;
  // Usage comes only with a model's call, so between two the events know of more searches and pages.
  const figures = [
    { name: "Time", used: (run.elapsed_ms + idle) / 1000, most: budget.seconds, show: duration },
    { name: "Searches", used: Math.max(usage.searches, trace.hits.size), most: null, show: number },
    { name: "Pages", used: Math.max(usage.pages, trace.pages.size), most: budget.pages, show: number },
    { name: "Claims", used: trace.claims.size, most: null, show: number },
    { name: "Tokens", used: usage.prompt_tokens + usage.completion_tokens, most: budget.tokens, show: compact },
    { name: "Cost", used: usage.money, most: budget.money, show: money },
  ];
  return (
    <dl className="figures">
      {figures.map(({ name, used, most, show }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {show(used)}
            {most !== null && <small> of {show(most)}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Workers({ trace, parent, isMoving }: { trace: Trace; parent?: Worker; isMoving: boolean }) {
  const workers = workersUnder(trace, parent?.id);
  if (workers.length === 0) return null;
  return (
    <ul className="workers">
      {workers.map((worker) => (
        <li key={worker.id}>
          <div className="worker-head">
            <span className="worker-question" dir="auto">
              {worker.question}
            </span>
            <span className="status" data-tone={worker.state === "done" ? "good" : "accent"}>
              {worker.state === "done" ? <Check /> : isMoving && <span className="spinner" />}
              {humanised(worker.state)}
            </span>
          </div>
          <ul className="finds">
            {worker.queries.map((query) => (
              <li key={query}>
                <Search />
                <span className="clip">{query}</span>
                {trace.hits.has(query) && <span className="hint">{counted(trace.hits.get(query) ?? 0, "hit")}</span>}
              </li>
            ))}
            <Pages worker={worker} trace={trace} isMoving={isMoving} />
          </ul>
          {!trace.sections.has(worker.id) && <Passages of={worker.id} trace={trace} />}
          <Workers trace={trace} parent={worker} isMoving={isMoving} />
        </li>
      ))}
    </ul>
  );
}

function Pages({ worker, trace, isMoving }: { worker: Worker; trace: Trace; isMoving: boolean }) {
  const { read, reading } = pagesOf(trace, worker);
  return (
    <>
      {read.map((url) => (
        <Find key={url} url={url} trace={trace} />
      ))}
      {reading.map((url) => (
        <li key={url}>
          {isMoving ? <span className="spinner" /> : <FileText />}
          <span className="clip muted">
            {isMoving ? "Reading" : "Still to read:"} <Address url={url} />
          </span>
        </li>
      ))}
    </>
  );
}

function Find({ url, trace }: { url: string; trace: Trace }) {
  return (
    <li>
      <FileText />
      <span className="clip">
        <Address url={url}>{trace.pages.get(url) ?? url}</Address>
      </span>
      <span className="hint wide-only">{place(url)}</span>
    </li>
  );
}
