// The server words its errors, hints and warnings for the command line. This puts them in the studio's terms, so that
// a command becomes the screen or button that does the same, and a setting's key becomes its field:
//
//   Store it with `researchx secrets set X`.   →  Store it under Settings › Secrets.
//   Raise `model.timeout_seconds`.             →  Raise “Timeout, in seconds” (Settings › Models).

import { deedOf } from "./deeds";
import { humanised } from "./format";
import { fieldOf, hasOwnField } from "./settingNames";

/** By a command's first two words, or else its first. A name in quotes is a button, and any other is a screen. */
const COMMANDS: Record<string, string> = {
  ask: "Ask",
  audit: "Audit",
  doctor: "“Test”",
  export: "“Export”",
  init: "Settings › Models",
  knowledge: "Workspace › Knowledge",
  library: "the Library",
  "library reindex": "the collection’s “Reindex”",
  "library sync": "the collection’s “Reindex”",
  log: "Settings › Audit log",
  memory: "Settings › Memory",
  "models pull": "“Download now” (Settings › Storage)",
  plan: "Workspace › Plan",
  reviews: "Systematic reviews",
  runs: "the run’s page",
  "runs approve": "“Approve and run”",
  "runs cancel": "“Cancel”",
  "runs continue": "“Continue”",
  "runs exports": "“Export”",
  "runs list": "History",
  "runs rerun": "“Run it again”",
  "runs resume": "“Resume”",
  "runs retry": "“Retry”",
  secrets: "Settings › Secrets",
  tasks: "Tasks",
  tokens: "Settings › Tokens",
  tools: "Settings › Tools",
  trash: "Settings › Trash",
  uploads: "Settings › Uploads",
  users: "Settings › Users",
  "workspaces list": "the menu “Settings and account”",
  "workspaces override": "Workspace › Settings",
};

/** For what the studio has no way to do, such as a backup. */
const ELSEWHERE = "the command line";

const OPTIONS: Record<string, string> = {
  docs: "attached files",
  each: "“Ask each document in turn”",
  exclude: "records to exclude",
  include: "records to include",
  model: "“Model”",
  reason: "a reason",
  records: "“Import records”",
};

const TABLES =
  "cluster|database|embedded|features|fetch|library|liveness|memory|model|oidc|queue|search|secrets|server|storage|uploads";
/** A file or a site can be named like a setting, as `library.md` is. */
const KEY = `(?:${TABLES})(?:\\.[a-z0-9_]+)+(?<!\\.(?:md|pdf|txt|csv|json|html|docx|epub|env|com|org|net))`;
/** Those that the server names without backticks, besides the keys that have a field of their own. */
const BARE_KEY =
  /^(fetch\.(allow_private|render|trust_proxy)|search\.(\w+\.url|google\.engine|library)|liveness\.\w+_url)$/;

const ADMINISTRATORS_TABS = /Settings › (Models|Search|Secrets|Storage|Users|Webhooks|Single sign-on|All settings)/;

const valueOf = (value: string) => ({ true: "On", false: "Off" })[value] ?? (/^[A-Z-]+$/.test(value) ? "" : value);

function setting(lead: string, key: string, value: string) {
  if (/^(mcp|webhooks)\./.test(key)) return `under Settings › ${key.startsWith("mcp") ? "Tools" : "Webhooks"}`;
  const verb = { Run: "Set", run: "set" }[lead] ?? "by setting";
  return `${verb} ${fieldOf(key)}${valueOf(value) && ` to ${valueOf(value)}`}`;
}

/** `lead` is the word before the command, if that must change with it. */
function command(lead: string, line: string) {
  const [noun = "", verb = "", key, value] = line.split(" ");
  if (noun === "config" && verb === "set" && key && value) return setting(lead, key, value);
  const place = COMMANDS[`${noun} ${verb}`] ?? COMMANDS[noun] ?? ELSEWHERE;
  const preposition = place === ELSEWHERE || place.includes("“") ? "with" : place.startsWith("the ") ? "in" : "under";
  const before = { Run: "Use", run: "use", with: preposition }[lead];
  return before ? `${before} ${place}` : place;
}

function option(name: string, value = "") {
  if (name === "method") return `the methodology “${humanised(value)}”`;
  if (name === "dial") return `the dial “${humanised(value.split("=")[0] ?? "")}”`;
  if (name === "model" && value) return `the model “${value}”`;
  return OPTIONS[name];
}

type Rewording = (whole: string, ...groups: (string | undefined)[]) => string;

/** In order. */
const RULES: [RegExp, Rewording][] = [
  [/ To undo it all the same, add --force.*/g, () => ""],
  [/ docs\/configuration\.md lists them all\.| in config\.toml(?=[,.])/g, () => ""],
  [/(?:\b(Run|run|with) )?`researchx ([^`]+)`/g, (_, lead = "", line = "") => command(lead, line)],
  [/\brun researchx init\b/g, () => command("run", "init")],
  [/`--(\w+)(?: ([^`]+))?`/g, (whole, name = "", value) => option(name, value) ?? whole],
  [/(?<![\w`-])--(method|dial) ([\w=-]+)/g, (whole, name = "", value) => option(name, value) ?? whole],
  [/(?<![\w`-])--(\w+)(?: PATH)?/g, (whole, name = "") => OPTIONS[name] ?? whole],
  [/\b([Pp])ass (?=the model)/g, (_, first) => (first === "P" ? "Choose " : "choose ")],
  [/ = true\b/g, () => " to On"],
  [new RegExp(`\`(${KEY})( to On)?\``, "g"), (_, key = "", value = "") => fieldOf(key) + value],
  [new RegExp(`^(${KEY}|contact): `, "g"), (_, key = "") => `${fieldOf(key)}: `],
  [/\bsearch\.contact\b/g, () => fieldOf("contact")],
  [new RegExp(`(?<![\\w./\`-])${KEY}\\b`, "g"), (key) => (hasOwnField(key) || BARE_KEY.test(key) ? fieldOf(key) : key)],
  [/(?<=\) (?:to|is) )(true|false)\b/g, valueOf],
  // What the parser of the settings says of a value.
  [
    /invalid (?:type|value): .*expected (?:a nonzero )?[ui](?:\d+|size)$/g,
    () => "must be a whole number within its limits",
  ],
  [/invalid (?:type|value): .*expected f\d+$/g, () => "must be a number"],
  [/invalid (?:type|value): .*expected a boolean$/g, () => "must be On or Off"],
  // The names of actions.
  [/^[a-z]+\.[a-z_]+ (?=needs the role|is for administrators)/g, () => "this "],
  [/^this [a-z]+\.[a-z_]+ /g, () => "this "],
  [/\(([a-z]+\.[a-z_]+) by (\S+),/g, (_, action = "", name = "") => `(${name} ${deedOf(action)},`],
  // A sentence may now open with "the".
  [
    /(^|\. )the (?=Library|run’s page|collection’s “|command line|(?:menu|dial) “)/g,
    (_, before = "") => `${before}The `,
  ],
];

/** It is for the server's own words only, never for a source's, a model's or a person's. */
export function inStudioTerms(text: string): string {
  return RULES.reduce((said, [pattern, rewording]) => said.replace(pattern, rewording), text);
}

/** Whether reworded advice leads to a screen that only administrators have, and does not say so. */
export const needsAdministrator = (advice: string) =>
  ADMINISTRATORS_TABS.test(advice) && !/administrator/i.test(advice);
