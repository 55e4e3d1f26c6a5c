import { useQuery } from "@tanstack/react-query";
import { Check, ChevronDown, CircleCheck, SkipForward, Undo2, X } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import type { Choice, RecordView, ReviewView } from "../api/types";
import { useAction } from "../lib/action";
import { counted, dotted, number } from "../lib/format";
import { useKeys } from "../lib/hooks";
import { Button } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { Proposing, StoppingRule } from "./Aids";
import { decide, recordsQuery } from "./queries";
import { Abstract, ProposalNote, imprint } from "./RecordText";

const LISTED = 5;
/** So many records are at hand, so that a decision never waits for the next. */
const AHEAD = 20;

interface Decision {
  record: RecordView;
  choice: Choice | null;
  reason?: string;
}

export function Abstracts({ review }: { review: ReviewView }) {
  const [skipped, setSkipped] = useState<string[]>([]);
  const query = useQuery(recordsQuery(review.id, { list: "abstracts", limit: Math.min(AHEAD + skipped.length, 1000) }));
  return (
    <Loaded query={query}>
      {({ records }) => <OneByOne review={review} records={records} skipped={skipped} onSkip={setSkipped} />}
    </Loaded>
  );
}

/** The decisions of this sitting. They show at once, are sent in order, and one that is refused is taken back. */
function useDecisions(review: string) {
  const [made, setMade] = useState<Decision[]>([]);
  const sent = useRef<Promise<unknown>>(Promise.resolve());
  const without = (record: RecordView) => (now: Decision[]) => now.filter((one) => one.record.id !== record.id);
  const { mutate } = useAction(({ record, choice, reason }: Decision) => {
    const send = () => decide(review, { stage: "abstract", decisions: [{ record: record.id, choice, reason }] });
    const sending = sent.current.then(send);
    sent.current = sending.catch(() => setMade(without(record)));
    return sending;
  });
  const make = (decision: Decision) => {
    setMade((now) => [...without(decision.record)(now), ...(decision.choice ? [decision] : [])]);
    mutate(decision);
  };
  return [made, make] as const;
}

interface Props {
  review: ReviewView;
  /** Likeliest first. */
  records: RecordView[];
  skipped: string[];
  onSkip: (skipped: string[]) => void;
}

/** A new order never replaces the record that is being read. */
function OneByOne({ review, records, skipped, onSkip }: Props) {
  const [made, make] = useDecisions(review.id);
  const [held, setHeld] = useState<RecordView>();
  const later = records
    .filter(({ id }) => id !== held?.id && made.every((one) => one.record.id !== id))
    .toSorted((a, b) => skipped.indexOf(a.id) - skipped.indexOf(b.id));
  if (!held && later[0]) setHeld(later[0]);
  const record = records.find(({ id }) => id === held?.id) ?? held;

  const card = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if ((card.current?.getBoundingClientRect().top ?? 0) < 64) card.current?.scrollIntoView();
  }, [held?.id]);

  const choose = (choice: Choice, reason?: string) => {
    if (!record) return;
    setHeld(later[0]);
    make({ record, choice, reason });
  };
  const skip = () => {
    if (!record || !later[0]) return;
    setHeld(later[0]);
    onSkip([...skipped.filter((id) => id !== record.id), record.id]);
  };
  const reopen = (decision: Decision | undefined) => {
    if (!decision) return;
    setHeld(decision.record);
    make({ record: decision.record, choice: null });
  };
  const proposal = record?.proposal;
  const follow = () => proposal && choose(proposal.included ? "include" : "exclude", proposal.reason);
  useKeys({
    ...Object.fromEntries(review.reasons.map((reason, index) => [index + 1, () => choose("exclude", reason)])),
    y: () => choose("include"),
    n: () => choose("exclude"),
    a: follow,
    s: skip,
    u: () => reopen(made.at(-1)),
  });

  const { flow, counts } = review;
  const total = flow.screened + flow.undecided;
  return (
    <>
      <div className="stack">
        <progress aria-label="Records decided" value={total - (counts.abstracts ?? 0)} max={total} />
        <p className="hint" role="status">
          {dotted(
            `${number(flow.sought)} included`,
            `${number(flow.excluded_on_abstract)} excluded`,
            `${number(counts.abstracts ?? 0)} to go`,
            flow.duplicates > 0 && `${counted(flow.duplicates, "duplicate")} set aside`,
          )}
        </p>
      </div>
      <div className="record-review">
        <div ref={card} className="card record">
          <div className="row record-actions">
            <Button kind="primary" icon={Check} disabled={!record} onClick={() => choose("include")}>
              Include <kbd>Y</kbd>
            </Button>
            <Button icon={X} disabled={!record} onClick={() => choose("exclude")}>
              Exclude <kbd>N</kbd>
            </Button>
            <Menu label="Exclude for a reason" icon={ChevronDown} disabled={!record}>
              {review.reasons.map((reason, index) => (
                <MenuItem key={index} onSelect={() => choose("exclude", reason)}>
                  {reason} {index < 9 && <kbd>{index + 1}</kbd>}
                </MenuItem>
              ))}
            </Menu>
            <span className="grow" />
            <Button kind="quiet" icon={SkipForward} disabled={later.length === 0} onClick={skip}>
              <span className="roomy">Skip</span> <kbd>S</kbd>
            </Button>
            <Button kind="quiet" icon={Undo2} disabled={made.length === 0} onClick={() => reopen(made.at(-1))}>
              <span className="roomy">Undo</span> <kbd>U</kbd>
            </Button>
          </div>
          {record ? (
            <article className="stack" aria-live="polite">
              <h2 dir="auto">{record.title || "Untitled"}</h2>
              <p className="hint">{imprint(record)}</p>
              <Abstract record={record} />
              {proposal && (
                <div>
                  <ProposalNote proposal={proposal} />
                  <Button kind="quiet" onClick={follow}>
                    Accept the proposal <kbd>A</kbd>
                  </Button>
                </div>
              )}
            </article>
          ) : (
            <Empty icon={CircleCheck} title="No abstract waits for you">
              {flow.undecided > 0
                ? "The rest wait for a second reviewer, or are conflicts."
                : "Go on to the full texts."}
            </Empty>
          )}
        </div>
        <div className="record-review-side">
          <StoppingRule review={review} />
          <Proposing review={review} />
          {later.length > 0 && (
            <Section title="Up next">
              <ol className="list">
                {later.slice(0, LISTED).map((other) => (
                  <li key={other.id}>
                    <button type="button" onClick={() => setHeld(other)}>
                      {other.title || other.id}
                    </button>
                  </li>
                ))}
              </ol>
            </Section>
          )}
          {made.length > 0 && (
            <Section title="Just decided" lead="Choose one to decide it again.">
              <ol className="list">
                {made
                  .slice(-LISTED)
                  .reverse()
                  .map((one) => (
                    <li key={one.record.id}>
                      <button type="button" onClick={() => reopen(one)}>
                        <span className={one.choice === "include" ? "tag good" : "tag"}>
                          {one.choice === "include" ? "Included" : "Excluded"}
                        </span>{" "}
                        {one.record.title}
                      </button>
                    </li>
                  ))}
              </ol>
            </Section>
          )}
        </div>
      </div>
    </>
  );
}
