import { resolve } from "node:path";

const folder = resolve(import.meta.dirname, "../../..", process.env.CARGO_TARGET_DIR ?? "target", "debug");

/** The `researchx` that the studio is checked against. */
export const binary = process.env.RESEARCHX_BIN ?? resolve(folder, "researchx");

/** The testkit's fake web and scripted model. */
export const stage = resolve(folder, "researchx-stage");
