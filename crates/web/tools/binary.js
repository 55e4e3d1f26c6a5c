import { resolve } from "node:path";

const target = process.env.CARGO_TARGET_DIR ?? "target";

/** The `researchx` that the studio is checked against. */
export const binary = process.env.RESEARCHX_BIN ?? resolve(import.meta.dirname, "../../..", target, "debug/researchx");
