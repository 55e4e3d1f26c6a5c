// Finds the second browser for the main path's test: the one that FIREFOX names, or else one on PATH. As a program, it
// fails if there is none.

import { onPath } from "./path.js";

export const firefox = process.env.FIREFOX ?? onPath(["firefox-esr", "firefox"]);

if (!firefox && process.argv[1] === import.meta.filename) process.exitCode = 1;
