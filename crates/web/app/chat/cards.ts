// The words on a tool's card. A card's input is what a model wrote, so it may have any shape.

import type { Card, Plan } from "../api/types";

const NAMES: Record<string, string> = {
  "runs.create": "Start research",
  "plan.create": "Add to the plan",
  "plan.update": "Change the plan",
  "tasks.create": "Make a task",
  "tasks.update": "Change a task",
  "notes.create": "Write a note",
  "notes.update": "Change a note",
  "entities.create": "Add an entity",
  "entities.update": "Change an entity",
  "claims.create": "Check a claim",
  "claims.update": "Change a claim",
  "canvas.arrange": "Arrange the canvas",
  "canvas.add_note": "Write on the canvas",
  "canvas.update_note": "Change a note on the canvas",
  manage_research: "Plan a project",
  run_subagent: "Ask a subagent",
};

const NEW_PARTS: Record<string, string> = {
  milestone: "Add a milestone",
  checklist: "Add a checklist",
  output: "Add an output",
};

type SubQuestion = Plan["sub_questions"][number];

const fieldsOf = (value: unknown) => (typeof value === "object" ? { ...value } : {}) as Record<string, unknown>;
const isText = (value: unknown) => typeof value === "string";

/** What the card does, and to what. */
export function wordsOf({ tool, input }: Pick<Card, "tool" | "input">) {
  const isPart = tool === "plan.create";
  const { kind, title, question } = fieldsOf(isPart ? fieldsOf(input).part : input);
  const name = (isPart && isText(kind) ? NEW_PARTS[kind] : undefined) ?? NAMES[tool] ?? tool;
  return { name, subject: [title, question].find(isText) };
}

function isSubQuestion(value: unknown): value is SubQuestion {
  const { heading, question, queries, ...others } = fieldsOf(value);
  return (
    Array.isArray(queries) &&
    [heading, question, ...(queries as unknown[])].every(isText) &&
    Object.keys(others).length === 0
  );
}

/**
 * Splits an input into the sub-questions of its plan, which can be shown as a list, and all the rest. The two together
 * are the whole input, so sub-questions of an unexpected shape stay in the rest.
 */
export function splitInput({ tool, input }: Pick<Card, "tool" | "input">): { questions: SubQuestion[]; rest: unknown } {
  const { sub_questions: questions, ...plan } = fieldsOf(fieldsOf(input).plan);
  if (tool === "runs.create" && Array.isArray(questions) && questions.every(isSubQuestion))
    return { questions, rest: { ...fieldsOf(input), plan } };
  return { questions: [], rest: input };
}
