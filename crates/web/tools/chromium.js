// Finds the browser for the tests: the one that CHROMIUM names, or else one on PATH. As a program, it fails if there is none.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const folders = (process.env.PATH ?? "").split(delimiter);
const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
  folders.map((folder) => join(folder, name)),
);

export const chromium = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));

if (!chromium) process.exitCode = 1;
