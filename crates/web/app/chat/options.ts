// How a message is to be answered.

import type { Message, Rerank } from "../api/types";

export const MODES = { quick: "Quick", standard: "Standard", thorough: "Thorough" };

export interface Knobs {
  expand: number;
  hyde: number;
  rerank: Rerank;
}

/** What each mode means unless the settings say otherwise, and so where the sliders start. */
export const USUAL: Record<keyof typeof MODES, Knobs> = {
  quick: { expand: 0, hyde: 0, rerank: "off" },
  standard: { expand: 0, hyde: 0, rerank: "auto" },
  thorough: { expand: 3, hyde: 2, rerank: "on" },
};

export interface Options {
  agent: string;
  effort: string;
  mode: keyof typeof MODES;
  /** Only those that were moved, since the server knows the mode's own values. */
  knobs: Partial<Knobs>;
}

export const DEFAULTS: Options = { agent: "", effort: "", mode: "standard", knobs: {} };

export const isCustom = ({ knobs }: Options) => Object.keys(knobs).length > 0;

export const requestOf = ({ agent, effort, mode, knobs }: Options): Omit<Message, "text"> => ({
  agent: agent || null,
  reasoning_effort: effort || null,
  retrieval: { mode, ...knobs },
});
