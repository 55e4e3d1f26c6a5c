import { useCallback, useEffect, useEffectEvent, useLayoutEffect, useMemo, useState } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";

export function useTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · ResearchX`;
  }, [title]);
}

/**
 * Binds single keys in either case, except while the reader types or has a dialog or menu open. A key that is held down
 * acts once, unless it is among those that `repeat`.
 */
export function useKeys(bindings: Record<string, (() => void) | undefined>, repeat: string[] = []) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as Element;
    const isTyping =
      target.matches("input:not([type=checkbox], [type=radio]), textarea") ||
      (target.matches("select") && event.key !== "Escape");
    const isCovered = document.querySelector("dialog[open], [role=menu]:popover-open") !== null;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = bindings[key];
    if (!action || isTyping || isCovered || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat || repeat.includes(key)) action();
  });
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

export function useDebounced<T>(value: T, milliseconds = 200): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

/** The state of an entry in the history that was added for a panel. Later panels use it again. */
const PANEL_ENTRY = "panel";

/**
 * The URL's query as state, in which an empty value removes its parameter. A change replaces the entry in the history,
 * but the first that makes `hasPanel` true adds one, so that Back closes the panel.
 */
export function useQueryString(hasPanel?: (parameters: URLSearchParams) => boolean) {
  const search = useSearch();
  const parameters = useMemo(() => new URLSearchParams(search), [search]);
  const change = useCallback(
    (changes: Record<string, string | null>) => {
      const url = new URL(location.href);
      for (const [name, value] of Object.entries(changes)) {
        if (value) url.searchParams.set(name, value);
        else url.searchParams.delete(name);
      }
      const opens = hasPanel?.(url.searchParams) && !hasPanel(new URLSearchParams(location.search));
      const state: unknown = history.state;
      navigate(url.pathname + url.search, {
        replace: !opens || state === PANEL_ENTRY,
        state: opens ? PANEL_ENTRY : state,
      });
    },
    [hasPanel],
  );
  return [parameters, change] as const;
}

/** The time, to the second. */
export function useClock(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1_000);
    return () => clearInterval(timer);
  }, []);
  return now;
}
