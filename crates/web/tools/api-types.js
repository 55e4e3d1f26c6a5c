// Writes the types of the HTTP API from the binary's OpenAPI document. With --check, fails if they have drifted.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";
import { binary } from "./binary.js";

const file = new URL("../app/api/schema.d.ts", import.meta.url);
const document = execFileSync(binary, ["openapi"], { encoding: "utf8", maxBuffer: 1 << 26 });
const tree = await openapiTS(document, { defaultNonNullable: false });
// Without comments, only a change of shape is a drift.
const body = astToString(tree, { formatOptions: { removeComments: true } });
const types = `// Generated from \`researchx openapi\` by \`npm run api\`. Do not edit.\n${body}`;

if (!process.argv.includes("--check")) {
  writeFileSync(file, types);
} else if (readFileSync(file, "utf8") !== types) {
  console.error("error: the HTTP API has changed. Run `npm run api` in crates/web, and commit the result.");
  process.exitCode = 1;
}
