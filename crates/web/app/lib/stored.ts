import { useCallback, useMemo, useSyncExternalStore } from "react";
import { announce } from "./toasts";

const PREFIX = "researchx:";

function subscribe(listener: () => void) {
  addEventListener("storage", listener);
  return () => removeEventListener("storage", listener);
}

export const store = (key: string, value: unknown, storage: Storage = localStorage) =>
  storage.setItem(PREFIX + key, JSON.stringify(value));

/** Changes what `useStored` gives for `key`, from outside any component. */
export function changeStored<T>(key: string, initial: T, change: (now: T) => T) {
  try {
    store(key, change(JSON.parse(localStorage.getItem(PREFIX + key) ?? JSON.stringify(initial)) as T));
  } catch {
    announce(new Error("this browser’s storage is full, so the change was not kept"));
  }
  dispatchEvent(new Event("storage"));
}

/** State that outlives a reload. With `sessionStorage` it is this tab's alone. Setting `undefined` forgets it. */
export function useStored<T>(key: string, initial: T, storage: Storage = localStorage) {
  const fallback = JSON.stringify(initial);
  const text = useSyncExternalStore(subscribe, () => storage.getItem(PREFIX + key) ?? fallback);
  const value = useMemo(() => JSON.parse(text) as T, [text]);
  const set = useCallback(
    (change: T | undefined | ((now: T) => T)) => {
      const next =
        change instanceof Function ? change(JSON.parse(storage.getItem(PREFIX + key) ?? fallback) as T) : change;
      try {
        if (next === undefined) storage.removeItem(PREFIX + key);
        else storage.setItem(PREFIX + key, JSON.stringify(next));
      } catch {
        announce(new Error("this browser’s storage is full, so the change was not kept"));
      }
      // A browser tells only the other tabs.
      dispatchEvent(new Event("storage"));
    },
    [key, storage, fallback],
  );
  return [value, set] as const;
}
