import "./ledger.css";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useQueryString } from "../../lib/hooks";
import { LIVENESS } from "../../lib/vocabulary";
import { Address } from "../../ui/Address";
import { Empty } from "../../ui/States";
import { useRoom } from "../room";
import { Byline } from "../source/Byline";
import { Comment } from "../teamwork/Comments";
import { useTeamwork } from "../teamwork/teamwork";
import { Claims } from "./Claims";

/** Every claim and source, with all that the report leaves out. */
export function Ledger() {
  const { run, claims, select, openSource } = useRoom();
  const comments = useTeamwork()?.comments ?? [];
  const [parameters, change] = useQueryString();
  const tabs = {
    claims: ["Claims", run.claims],
    sources: ["Sources", run.sources],
    rejected: ["Rejected", run.rejected],
    unread: ["Not read", run.unread],
    comments: ["Comments", comments],
  } as const;
  const offered = Object.entries(tabs).filter(([name]) => name !== "comments" || comments.length > 0);
  const shown = offered.find(([name]) => name === parameters.get("show"))?.[0] ?? "claims";
  return (
    <>
      <div className="tabs" role="group" aria-label="Part of the ledger">
        {offered.map(([name, [label, entries]]) => (
          <button key={name} type="button" aria-pressed={name === shown} onClick={() => change({ show: name })}>
            {label} <span className="count">{entries.length}</span>
          </button>
        ))}
      </div>
      <div key={shown} className="panel-scroll" tabIndex={0} role="group" aria-label="Ledger">
        {shown === "claims" && <Claims />}
        {shown === "sources" && (
          <Entries none="Nothing was read">
            {run.sources.map((source) => (
              <li key={source.id}>
                <button type="button" className="row-title" dir="auto" onClick={() => openSource(source.id)}>
                  {source.title || source.url}
                </button>
                <Byline source={source} />
              </li>
            ))}
          </Entries>
        )}
        {shown === "rejected" && (
          <Entries none="Nothing was rejected">
            {run.rejected.map(({ text, reason, replacement }, index) => (
              <li key={index}>
                <p className="serif muted" dir="auto">
                  <s>{text}</s>
                </p>
                <p className="hint">{reason}</p>
                {replacement && (
                  <p className="serif" dir="auto">
                    <span className="tag">Replaced by</span> {replacement}
                  </p>
                )}
              </li>
            ))}
          </Entries>
        )}
        {shown === "unread" && (
          <Entries none="Every page was read">
            {run.unread.map(({ url, reason, liveness }) => (
              <li key={url}>
                <Address url={url}>{url}</Address>
                <p className="hint">
                  {liveness === "dead" && <span className="tag bad">{LIVENESS.dead}</span>} {reason}
                </p>
              </li>
            ))}
          </Entries>
        )}
        {shown === "comments" && (
          <ul className="entries">
            {comments.map((comment) => {
              const claim = claims.get(comment.claim ?? "");
              return (
                <li key={comment.id} className="stack">
                  {claim ? (
                    <button type="button" className="row-title small" dir="auto" onClick={() => select(claim)}>
                      {claim.text}
                    </button>
                  ) : (
                    <p className="serif muted" dir="auto">
                      {comment.sentence} <Link href={`/runs/${comment.run}`}>In another version</Link>
                    </p>
                  )}
                  <Comment comment={comment} />
                </li>
              );
            })}
          </ul>
        )}
      </div>
    </>
  );
}

function Entries({ none, children }: { none: string; children: ReactNode[] }) {
  return children.length > 0 ? <ul className="entries">{children}</ul> : <Empty icon={CircleCheck} title={none} />;
}
