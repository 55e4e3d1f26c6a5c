import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useIsConnected } from "../api/connection";
import type { Turn } from "../api/types";
import { capitalised, counted, dotted } from "../lib/format";
import { LABELS, keysOf } from "../lib/vocabulary";
import { labelOf, sourcesOf } from "../quotes/quote";
import { ErrorNotice, Warnings } from "../ui/Notice";
import { VerdictMark } from "../ui/Verdict";
import { Answer } from "./Answer";
import { layOut } from "./blocks";
import { isAnswering } from "./conversation";
import { ToolCard } from "./ToolCard";

const REMARKS: Partial<Record<Turn["state"], string>> = {
  thinking: "Thinking",
  searching: "Searching your sources",
  writing: "Writing and checking",
  stopped: "Stopped.",
  no_evidence: "Nothing at hand answers this. Pin a source, or start research on it.",
};

export function Working({ children }: { children: ReactNode }) {
  if (!useIsConnected()) return <p className="muted">The server cannot be reached.</p>;
  return (
    <p className="status" data-tone="accent">
      <span className="spinner" /> {children}
    </p>
  );
}

/** A message, and all that came of it. */
export function Exchange({ chat, turn }: { chat: string; turn: Turn }) {
  const { text, subject, state, cards, claims, error } = turn;
  const sources = sourcesOf(layOut(turn).inOrder);
  return (
    <article className="exchange">
      <p className="said lines" dir="auto">
        {text}
      </p>
      {subject && subject !== text && (
        <p className="meta">
          Understood as: <bdi>{subject}</bdi>
        </p>
      )}
      {cards.map((card) => (
        <ToolCard key={card.id} chat={chat} turn={turn} card={card} />
      ))}
      {claims.length > 0 && <Answer turn={turn} sources={sources} />}
      {isAnswering(turn) ? (
        <Working>{REMARKS[state]}</Working>
      ) : (
        REMARKS[state] && <p className="muted">{REMARKS[state]}</p>
      )}
      <ErrorNotice error={error} />
      {!isAnswering(turn) && (state !== "acted" || turn.warnings.length > 0) && (
        <Provenance turn={turn} sources={sources} />
      )}
    </article>
  );
}

function Provenance({ turn, sources }: { turn: Turn; sources: string[] }) {
  const { claims, model, mode, reasoning_effort, applied, rejected, open, warnings } = turn;
  const quotes = claims.flatMap((claim) => claim.quotes);
  const lines = [
    ...open.map(({ title }) => `Open: ${title}`),
    applied &&
      `Searched with ${counted(applied.expand, "variant")} and ${counted(applied.hyde, "hypothetical answer")}, ${applied.rerank ? "and reranked" : "without reranking"}.`,
    ...(applied?.notes ?? []),
    ...rejected.map(({ text, reason }) => `Rejected: “${text}” ${reason}`),
  ].filter(Boolean);
  return (
    <details className="how">
      <summary className="meta">
        {keysOf(LABELS).map((label) => {
          const count = claims.filter((claim) => labelOf(claim) === label).length;
          return count > 0 && <VerdictMark key={label} verdict={label} word={`${count} ${label}`} />;
        })}
        {warnings.length > 0 && (
          <span className="status" data-tone="warn">
            <TriangleAlert /> {counted(warnings.length, "warning")}
          </span>
        )}
        <span>
          {dotted(
            counted(sources.length, "source"),
            rejected.length > 0 && `${rejected.length} rejected`,
            capitalised(mode),
            model ?? (claims.length > 0 && "In the sources’ words"),
            reasoning_effort && `${reasoning_effort} effort`,
          )}
        </span>
      </summary>
      <ul className="stack hint">
        {sources.map((source, index) => (
          <li key={source} dir="auto">
            <span className="marker">{index + 1}</span> {quotes.find(({ url }) => url === source)?.title}
          </li>
        ))}
        {lines.map((line, index) => (
          <li key={index}>{line}</li>
        ))}
      </ul>
      <Warnings warnings={warnings} />
    </details>
  );
}
