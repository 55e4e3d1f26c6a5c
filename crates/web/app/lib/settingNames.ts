// What the studio calls each setting. The forms take their labels from here, and so does advice that names a setting.

import { humanised } from "./format";

/** By tab of the settings, the keys that have a field of their own there. */
const TABS: Record<string, Record<string, string>> = {
  Models: {
    "model.provider": "Provider",
    "model.base_url": "Address",
    "model.name": "Model",
    "model.planner": "Planner",
    "model.writer": "Writer",
    "model.judge": "Judge",
    "model.context_tokens": "Context, in tokens",
    "model.concurrency": "Calls at once",
    "model.timeout_seconds": "Timeout, in seconds",
    "model.reasoning_effort": "Reasoning effort",
    "model.prompt_price": "Price of input",
    "model.completion_price": "Price of output",
  },
  Search: {
    "search.providers": "Providers",
    "search.searxng.url": "Your SearXNG",
    contact: "Contact address",
    "search.web": "Web search",
    "search.scholarly": "Scholarly search",
    "search.code": "Code search",
    "liveness.archive": "Wayback Machine",
    "liveness.retractions": "Retraction checks",
    "fetch.timeout_seconds": "Seconds for a page",
    "library.embedder.base_url": "Embedder’s address",
    "library.embedder.name": "Embedder’s model",
  },
  Memory: {
    "memory.scope": "Remember runs",
    "memory.fresh_days": "For how many days",
    "memory.least_similarity": "Least similarity",
  },
  "Single sign-on": {
    "oidc.issuer": "Issuer",
    "oidc.client_id": "Client ID",
    "oidc.name": "Provider’s name",
    "oidc.domains": "Domains",
    "server.public_url": "This server’s address",
  },
};

const ownField = (key: string) => Object.entries(TABS).find(([, labels]) => Object.hasOwn(labels, key));

export const hasOwnField = (key: string) => ownField(key) !== undefined;

/** The part of All settings that has the key. */
export const groupOf = (key: string) =>
  key.startsWith("oidc") ? "Single sign-on" : humanised(key.split(".")[0] ?? key);

/** A key's label within its group under All settings. */
export const plainLabelOf = (key: string) => humanised(key.slice(key.indexOf(".") + 1).replaceAll(".", " "));

export const labelOf = (key: string) => ownField(key)?.[1][key] ?? plainLabelOf(key);

/** The field, and the way to it. */
export const fieldOf = (key: string) =>
  `“${labelOf(key)}” (Settings › ${ownField(key)?.[0] ?? `All settings › ${groupOf(key)}`})`;
