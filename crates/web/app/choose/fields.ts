import type { ChangeEvent } from "react";
import { useDraft } from "../lib/draft";

/** Binds fields to the draft, so that what was changed outlives a reload or another choice of methodology. */
export function useDraftFields() {
  const [{ changes = {} }, setDraft] = useDraft();
  const set = (name: string, value: string, usual: string) =>
    setDraft((draft) => {
      const others = Object.entries(draft.changes ?? {}).filter(([other]) => other !== name);
      return { ...draft, changes: Object.fromEntries(value === usual ? others : [...others, [name, value]]) };
    });
  return {
    field: (name: string, usual: string | number = "") => ({
      name,
      value: changes[name] ?? usual,
      onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>) =>
        set(name, target.value, String(usual)),
    }),
    checkbox: (name: string, usual: boolean) => ({
      name,
      checked: (changes[name] ?? String(usual)) === "true",
      onChange: ({ target }: ChangeEvent<HTMLInputElement>) => set(name, String(target.checked), String(usual)),
    }),
  };
}
