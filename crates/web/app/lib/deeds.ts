// Actions in words. An action is named `noun.verb`, so most need only the two small tables.

const NOUNS: Record<string, string> = {
  audits: "an audit",
  canvas: "the canvas",
  config: "the settings",
  entities: "an entity",
  exports: "an export",
  inbox: "a hit",
  items: "the items",
  keys: "a key of their own",
  knowledge: "the knowledge",
  library: "a collection",
  plan: "a part of the plan",
  studies: "studies",
  trash: "a deletion",
  uploads: "an upload",
};

const VERBS: Record<string, string> = {
  cancel: "cancelled",
  create: "made",
  get: "read",
  list: "looked for",
  retry: "retried",
  run: "ran",
  set: "set",
  stop: "stopped",
  update: "changed",
  verify: "verified",
};

const DEEDS: Record<string, string> = {
  "canvas.add_note": "put a note on the canvas",
  "canvas.delete_note": "took a note off the canvas",
  "canvas.update_note": "changed a note on the canvas",
  "chats.brief": "drafted research from a chat",
  "chats.decide": "decided on a proposal in a chat",
  "chats.promote": "saved a chat as a workspace",
  "chats.send": "sent a message in a chat",
  "config.add": "added to the settings",
  "config.set": "changed the settings",
  "doctor.run": "tested the set-up",
  "items.alias": "linked to an item from another workspace",
  "knowledge.learn": "took claims into the knowledge",
  "library.add": "added to a collection",
  "library.move": "moved a document to another collection",
  "library.remove": "removed documents from a collection",
  "library.search": "searched the library",
  "library.upload": "uploaded a document",
  "log.undo": "undid an action",
  "me.update": "changed their account",
  "members.set": "set the role of a member",
  "memory.forget": "took a run out of memory",
  "models.pull": "downloaded the embedded models",
  "outside.call": "called an outside tool",
  "providers.find": "looked for models",
  "reader.save": "saved a page",
  "reviews.accept": "accepted proposals in a review",
  "reviews.appraise": "had the risk of bias appraised in a review",
  "reviews.attach": "attached a full text in a review",
  "reviews.decide": "screened records in a review",
  "reviews.extract": "had numbers extracted in a review",
  "reviews.import": "imported records into a review",
  "reviews.judge_bias": "judged the risk of bias in a review",
  "reviews.propose": "had decisions proposed in a review",
  "reviews.report": "started the report of a review",
  "reviews.set_number": "entered a number in a review",
  "runs.amend": "changed the sources of a run",
  "runs.answer": "answered the questions of a run",
  "runs.create": "started a run",
  "runs.note": "added a note to a run",
  "runs.rerun": "repeated a run",
  "runs.reword": "edited a sentence of a report",
  "runs.verify": "checked a run again",
  "search.all": "searched the workspace",
  "sessions.create": "logged in",
  "sessions.delete": "logged out",
  "sessions.finish_oidc": "logged in by single sign-on",
  "storage.collect": "cleaned up the storage",
  "tasks.attach": "attached evidence to a task",
  "ticks.change": "changed their ticks on a run",
  "tools.set": "changed the tools of chat",
  "uploads.create": "uploaded a file",
  "workspaces.leave": "left a workspace",
  "workspaces.override": "changed the workspace’s settings",
  "workspaces.update_overrides": "changed the workspace’s settings",
};

/** What was done, to follow a person's name: `tasks.update` is "changed a task". */
export function deedOf(action: string): string {
  const [noun = "", name] = action.split(".");
  if (name === undefined || action.includes("/")) return `used the tool ${action}`;
  const [verb = "", ...rest] = name.split("_");
  const past = VERBS[verb] ?? `${verb.replace(/e$/, "")}ed`;
  const thing = NOUNS[noun] ?? `a ${noun.replace(/(?<=ch)es$|s$/, "")}`;
  return DEEDS[action] ?? `${past} ${rest.length > 0 ? `the ${rest.join(" ")} of ` : ""}${thing}`;
}
