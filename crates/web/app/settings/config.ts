import type { Configuration } from "../api/types";

type Settings = Pick<Configuration, "settings">;

export const valueOf = ({ settings }: Settings, key: string): unknown =>
  key.split(".").reduce((table, name) => (table as Record<string, unknown> | null | undefined)?.[name], settings);

export function isEmptyList(config: Settings, key: string) {
  const value = valueOf(config, key);
  return Array.isArray(value) && value.length === 0;
}

/** A setting as it is typed: a list has commas, and one that is not set is empty. */
export function textOf(config: Settings, key: string): string {
  const value = valueOf(config, key);
  if (value === undefined || value === null) return "";
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return value.join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}
