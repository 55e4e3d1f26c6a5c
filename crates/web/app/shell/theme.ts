import { useLayoutEffect } from "react";
import { useStored } from "../lib/stored";

export const THEMES = { system: "Match the system", light: "Light", dark: "Dark" };

export function useTheme() {
  const [theme, setTheme] = useStored<keyof typeof THEMES>("theme", "system");
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return [theme, setTheme] as const;
}
