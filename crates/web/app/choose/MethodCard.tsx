import { Clock, Coins } from "lucide-react";
import type { Method, Typical } from "../api/types";
import { methodIcon } from "../history/methods";
import { compact, duration, money } from "../lib/format";

interface Props {
  method: Method;
  /** What it has taken in this workspace. Until it has run, its budget is shown. */
  typical: Typical | undefined;
  hasModel: boolean;
  isSuggested: boolean;
  isChosen: boolean;
  onChoose: () => void;
}

export function MethodCard({ method, typical, hasModel, isSuggested, isChosen, onChoose }: Props) {
  const Icon = methodIcon(method.id);
  const { seconds, tokens } = method.dials.budget;
  const time = typical
    ? `About ${duration(typical.seconds)}`
    : seconds
      ? `Up to ${duration(seconds)}`
      : "No time limit";
  const usual = typical?.money ? money(typical.money) : typical?.tokens ? `${compact(typical.tokens)} tokens` : null;
  const cost = !hasModel
    ? "No model cost"
    : usual
      ? `About ${usual}`
      : tokens
        ? `Up to ${compact(tokens)} tokens`
        : "No token limit";
  return (
    <label className="tile method">
      <input type="radio" name="method" checked={isChosen} onChange={onChoose} />
      <span className="method-top">
        <Icon />
        {isSuggested && <span className="tag accent">Suggested</span>}
      </span>
      <span className="method-name">{method.name}</span>
      <span className="method-purpose">{method.purpose.replace("With --each, asks", "It can also ask")}</span>
      <span className="meta">
        <span>
          <Clock /> {time}
        </span>
        <span>
          <Coins /> {cost}
        </span>
      </span>
    </label>
  );
}
