// Finds the browser for the tests: the one that CHROMIUM names, or else one on PATH. As a program, it fails if there is none.

import { onPath } from "./path.js";

export const chromium = process.env.CHROMIUM ?? onPath(["chromium", "chromium-browser", "google-chrome"]);

if (!chromium) process.exitCode = 1;
