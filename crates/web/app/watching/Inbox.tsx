import { Inbox as InboxIcon } from "lucide-react";
import { Link } from "wouter";
import type { Hit } from "../api/types";
import { useAction } from "../lib/action";
import { ago, dotted } from "../lib/format";
import { useQueryString } from "../lib/hooks";
import { useMayEdit } from "../lib/session";
import { announce } from "../lib/toasts";
import { Quoted } from "../quotes/Quoted";
import { Address } from "../ui/Address";
import { Button } from "../ui/Button";
import { Segments } from "../ui/Form";
import { Empty, Loaded, More } from "../ui/States";
import { VerdictMark } from "../ui/Verdict";
import { reviewHit, useInbox } from "./queries";
import { NEWS } from "./WatchDialog";

const DELIVERIES = {
  sent: "sent to its webhook",
  pending: "its webhook will be tried again",
  unconfirmed: "its webhook may not have it",
};

const TONES = { library: "accent", results: "accent", knowledge: "accent", changes: "warn", retractions: "bad" };

export function Inbox() {
  const [parameters, change] = useQueryString();
  const shown = parameters.get("show") === "reviewed" ? "reviewed" : "new";
  const list = useInbox(shown === "reviewed");
  return (
    <>
      <Segments
        label="Show"
        choices={{ new: "To review", reviewed: "Reviewed" }}
        value={shown}
        onChange={(show) => change({ show })}
      />
      <Loaded query={list}>
        {(hits) =>
          hits.length === 0 ? (
            <Empty icon={InboxIcon} title={shown === "new" ? "Nothing to review" : "Nothing has been reviewed"}>
              What a watch finds comes here once, with its quotes.
            </Empty>
          ) : (
            hits.map((hit) => <HitCard key={hit.id} hit={hit} />)
          )
        }
      </Loaded>
      <More query={list} />
    </>
  );
}

/** An entity with its claims, or a claim. That is searched for by its first words, since it may not be among the newest. */
const graphPath = (id: string, claim?: string) =>
  `/graph?${new URLSearchParams(claim ? { text: claim.split(" ", 6).join(" ").slice(0, 200), at: `claim:${id}` } : { entity: id })}`;

function HitCard({ hit }: { hit: Hit }) {
  const { id, subject, news, summary, url, title, before, after, known, follow_up, delivery, is_reviewed } = hit;
  const mayEdit = useMayEdit();
  const review = useAction(async (decision: "approve" | "dismiss" | "reopen") => {
    await reviewHit(id, { decision });
    if (decision === "approve")
      announce(follow_up?.kind === "task" ? "It is in your tasks." : "The research is being planned.");
  });
  const button = (decision: NonNullable<typeof review.variables>) => ({
    busy: review.isPending && review.variables === decision,
    onClick: () => review.mutate(decision),
  });
  return (
    <article className="card hit" aria-label={title || url}>
      <p className="meta">
        <span className={`tag ${TONES[news]}`}>{NEWS[news]}</span>
        {dotted(`Watching “${subject}”`, ago(hit.created_at), delivery && DELIVERIES[delivery])}
      </p>
      <div>
        <h2 className="row-title" dir="auto">
          {known.length > 0 ? summary : <Address url={url}>{title || url}</Address>}
        </h2>
        {known.length === 0 && <p className="muted">{summary}</p>}
      </div>
      {known.length > 0 && (
        <ul className="list dense">
          {known.map(({ id, text, verdict }) => (
            <li key={id} className="item">
              <Link href={graphPath(id, verdict ? text : undefined)} className="grow" dir="auto">
                {text}
              </Link>
              {verdict ? <VerdictMark verdict={verdict} /> : <span className="tag">Entity</span>}
            </li>
          ))}
        </ul>
      )}
      <div className="changes">
        {Object.entries({ Before: before, Now: after }).map(
          ([when, quotes]) =>
            quotes.length > 0 && (
              <div key={when} className="stack">
                {before.length > 0 && <h3 className="label">{when}</h3>}
                {quotes.map((quote, index) => (
                  <Quoted key={index} quote={quote} />
                ))}
              </div>
            ),
        )}
      </div>
      <footer className="row">
        <p className="grow">
          {follow_up && (
            <>
              <span className="muted">
                {{ awaiting_approval: "Proposed", approved: "Approved", declined: "Declined" }[follow_up.state]}{" "}
                {follow_up.kind}:
              </span>{" "}
              {follow_up.made ? (
                <Link href={`/${follow_up.kind === "task" ? "tasks" : "runs"}/${follow_up.made}`}>
                  {follow_up.text}
                </Link>
              ) : (
                follow_up.text
              )}
            </>
          )}
        </p>
        {mayEdit && (
          <Button {...button(is_reviewed ? "reopen" : "dismiss")}>{is_reviewed ? "Reopen" : "Dismiss"}</Button>
        )}
        {mayEdit && follow_up?.state === "awaiting_approval" && (
          <Button kind="primary" {...button("approve")}>
            Approve
          </Button>
        )}
      </footer>
    </article>
  );
}
