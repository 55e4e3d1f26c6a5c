import { useQuery } from "@tanstack/react-query";
import { ChevronDown, History, PenLine, Search, Settings } from "lucide-react";
import { type KeyboardEvent, useEffect, useState } from "react";
import { useLocation } from "wouter";
import { useDebounced } from "../lib/hooks";
import { useSession } from "../lib/session";
import { Modal } from "../ui/Dialog";
import { ErrorNotice, Warnings } from "../ui/Notice";
import { PLACES } from "./places";
import { hasWords, searchQuery } from "./queries";
import { type Entry, resultsOf } from "./results";

/** How many of a kind are shown: at first, and after each "Show more". One more is asked for, and the limit is 100. */
const SHOWN = [5, 25, 99];

/** Goes anywhere, and searches all that the workspace holds. */
export function Palette({ onClose }: { onClose: () => void }) {
  const [, navigate] = useLocation();
  const [text, setText] = useState("");
  const [cursor, setCursor] = useState(0);
  const [isEnterHeld, setEnterHeld] = useState(false);
  const { groups, places, best, isCurrent, search } = useEntries(text.trim());
  const entries = groups.flatMap((group) => group.entries);
  const at = Math.min(cursor, entries.length - 1);
  // Until the results of this text have come, only a screen can be chosen by the keys.
  const selected = isCurrent || at < places ? entries[at] : undefined;

  const go = ({ to }: Entry) => {
    if (typeof to === "string") {
      onClose();
      navigate(to);
    } else to();
  };
  // An Enter that came before the results opens the best of them. If there is none, it does nothing.
  useEffect(() => {
    if (!isEnterHeld || !isCurrent) return;
    setEnterHeld(false);
    if (best === undefined) return;
    onClose();
    navigate(best);
  }, [isEnterHeld, isCurrent, best, onClose, navigate]);
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.nativeEvent.isComposing) return;
    event.preventDefault();
    setEnterHeld(step === 0 && !selected);
    if (step === 0 && selected) go(selected);
    const next = (at + step + entries.length) % entries.length;
    setCursor(next);
    document.getElementById(`entry-${next}`)?.scrollIntoView({ block: "nearest" });
  };
  const option = (entry: Entry) => {
    const index = entries.indexOf(entry);
    return (
      <div
        key={index}
        id={`entry-${index}`}
        role="option"
        aria-selected={entry === selected}
        onMouseMove={() => setCursor(index)}
        // The field keeps the focus, so that the keys still work after "Show more".
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => go(entry)}
      >
        <entry.icon />
        <span className="grow">
          <span className="clip" dir="auto">
            {entry.name}
          </span>
          {entry.detail && <span className="clip hint">{entry.detail}</span>}
        </span>
      </div>
    );
  };
  return (
    <Modal title="Search" className="palette" onClose={onClose}>
      <div className="palette-input">
        {search.isFetching || !isCurrent ? <span className="spinner" /> : <Search />}
        <input
          role="combobox"
          aria-label="Search"
          aria-expanded
          aria-controls="entries"
          aria-activedescendant={selected && `entry-${at}`}
          placeholder="Search runs, claims, documents, notes and tasks"
          value={text}
          onKeyDown={onKeyDown}
          onChange={({ target }) => {
            setText(target.value);
            setCursor(0);
            setEnterHeld(false);
          }}
        />
        <kbd className="wide-only">Esc</kbd>
      </div>
      <ErrorNotice error={search.error} />
      <Warnings warnings={search.data?.found.warnings ?? []} />
      <div id="entries" role="listbox" aria-label="Results" aria-busy={!isCurrent}>
        {groups.map(({ name, entries }) => (
          <div key={name} role="group" aria-label={name}>
            <p className="label" aria-hidden>
              {name}
            </p>
            {entries.map(option)}
          </div>
        ))}
      </div>
    </Modal>
  );
}

function useEntries(text: string) {
  const { workspaces } = useSession();
  const query = useDebounced(text);
  // For one query, how often each kind was asked to show more.
  const [more, setMore] = useState<{ query: string; steps: Record<string, number> }>();
  const steps = more?.query === query ? more.steps : {};
  const shownAt = (step: number) => SHOWN[step] ?? 0;
  const search = useQuery(searchQuery(query, shownAt(Math.max(0, ...Object.values(steps))) + 1));
  const isCurrent = !hasWords(text) || search.data?.query === text || (query === text && search.isError);

  const screens = [...PLACES, { path: "/settings", name: "Settings", icon: Settings }];
  const places = screens
    .filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()))
    .map(({ path, name, icon }): Entry => ({ name, icon, to: path }));
  const found = hasWords(text) ? search.data?.found : undefined;
  const results = Object.entries(found ? resultsOf(found, text, workspaces) : {}).map(([name, all]) => {
    const step = steps[name] ?? 0;
    const entries = all.slice(0, shownAt(step));
    if (all.length > entries.length && step + 1 < SHOWN.length) {
      const to = () => setMore({ query, steps: { ...steps, [name]: step + 1 } });
      entries.push({ name: `Show more ${name.toLowerCase()}`, icon: ChevronDown, to });
    }
    return { name, entries };
  });
  const further: Entry[] = [];
  if (found && [...found.runs, ...found.claims].some(({ repeats }) => repeats > 0))
    further.push({ name: "Show every repeat in History", icon: History, to: `/runs?${new URLSearchParams({ text })}` });
  if (text)
    further.push({ name: `Research “${text}”`, icon: PenLine, to: `/choose?${new URLSearchParams({ q: text })}` });

  const groups = [{ name: "Screens", entries: places }, ...results, { name: "Go further", entries: further }];
  const first = results.flatMap(({ entries }) => entries)[0]?.to;
  return {
    groups: groups.filter(({ entries }) => entries.length > 0),
    /** How many of the first entries are screens. */
    places: places.length,
    /** Where the first result leads. */
    best: typeof first === "string" ? first : undefined,
    /** Whether the results are those of `text`, and not of what was typed before. */
    isCurrent,
    search,
  };
}
