import { useQuery } from "@tanstack/react-query";
import { Circle, CircleAlert, CircleCheck, CircleDashed } from "lucide-react";
import { Link } from "wouter";
import type { SlotStatus } from "../api/types";
import { ago } from "../lib/format";
import { useSession } from "../lib/session";
import { SLOTS } from "../lib/vocabulary";
import { Advice, ErrorNotice, Warnings } from "../ui/Notice";
import { Loaded } from "../ui/States";
import { statusQuery } from "./queries";

/** The tab of the settings that has a slot's test. The library and the checker have none of their own. */
const testTabOf = ({ name, providers }: SlotStatus) => (name === "model" ? "models" : providers.length > 0 && "search");

/** Only a slot that has passed its test is ready. */
function stateOf({ available, last_test }: SlotStatus) {
  if (!available) return { Icon: CircleDashed, word: "Not set up" };
  if (!last_test) return { Icon: Circle, word: "Set up" };
  return last_test.passed
    ? { Icon: CircleCheck, word: "Ready", tone: "good" }
    : { Icon: CircleAlert, word: "Failing", tone: "bad" };
}

/** What each slot can do as things are, and what a model or a key would add. */
export function Capabilities() {
  return (
    <Loaded query={useQuery(statusQuery)}>
      {({ slots, warnings }) => (
        <>
          <Warnings warnings={warnings} />
          <ul className="list">
            {slots
              .toSorted((a, b) => Number(b.available) - Number(a.available))
              .map((slot) => (
                <SlotRow key={slot.name} slot={slot} />
              ))}
          </ul>
        </>
      )}
    </Loaded>
  );
}

function SlotRow({ slot }: { slot: SlotStatus }) {
  const { name, available, detail, instructions, last_test } = slot;
  const { user } = useSession();
  const { Icon, word, tone } = stateOf(slot);
  const tab = testTabOf(slot);
  return (
    <li className="slot">
      <span className="status" data-tone={tone}>
        <Icon />
        <span className="unseen">{word}:</span>
      </span>
      <span className="strong">{SLOTS[name] ?? name}</span>
      <div>
        <p>
          <Advice text={detail} />
        </p>
        {instructions && (
          <p className="muted">
            <Advice text={instructions} />
          </p>
        )}
        {available && tab && (
          <p className="hint">
            {last_test ? `Test ${last_test.passed ? "passed" : "failed"}: ${ago(last_test.at)}.` : "Not tested yet."}{" "}
            {user.is_admin && !last_test?.passed && <Link href={`/settings/${tab}`}>Test it</Link>}
          </p>
        )}
        {name === "model" && !available && user.is_admin && <Link href="/settings/models">Choose a model here</Link>}
      </div>
    </li>
  );
}

/** Says why research cannot start, if it cannot. One's own sources need no web search. */
export function Unavailable({ hasOwnSources = false }: { hasOwnSources?: boolean }) {
  const { data } = useQuery(statusQuery);
  const web = data?.slots.find(({ name }) => name === "web");
  if (!data?.reason || (hasOwnSources && data.reason === web?.detail)) return null;
  return <ErrorNotice error={{ message: data.reason, hint: data.instructions.join(" ") }} />;
}
