import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import { readdirSync } from "node:fs";
import ts from "typescript-eslint";

const markup = "Source text is never rendered as HTML.";

/** The folders of `app`, lowest first. Each may import only from those before it, so no two depend on each other. */
const LAYERS = [
  "styles",
  "api",
  "lib",
  "ui",
  "quotes",
  "history",
  "library",
  "tasks",
  "reviews",
  "ask",
  "choose",
  "run",
  "audit",
  "watching",
  "knowledge",
  "workspace",
  "chat",
  "reading",
  "graph",
  "compare",
  "settings",
  "shell",
];

// The folders are read from disk, so that nothing can import from a new one until it has its place in the list.
const folders = readdirSync(new URL("app", import.meta.url), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

const inlineCall = {
  regex: "/api/client$",
  importNames: ["api"],
  message: "Call the API from the feature's queries.ts.",
};

/** @type {import("eslint").Linter.Config[]} */
const layering = LAYERS.flatMap((folder, index) => {
  const above = folders.filter((other) => !LAYERS.slice(0, index + 1).includes(other));
  const upward = {
    regex: `^(\\.\\./)+(${[...above, "main"].join("|")})(/|$)`,
    message: `${folder} may import only from the folders before it in LAYERS, in eslint.config.js.`,
  };
  return [
    { files: [`app/${folder}/**`], rules: { "no-restricted-imports": ["error", { patterns: [upward, inlineCall] }] } },
    { files: [`app/${folder}/queries.ts`], rules: { "no-restricted-imports": ["error", { patterns: [upward] }] } },
  ];
});

export default defineConfig(
  { ignores: ["dist", "test-results", "app/api/schema.d.ts"] },
  js.configs.recommended,
  ts.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // The compiler checks names, in JavaScript too.
      "no-undef": "off",
      "no-restricted-syntax": [
        "error",
        { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: markup },
        { selector: "MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]", message: markup },
      ],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    files: ["app/**"],
    plugins: { "react-hooks": { rules: hooks.rules } },
    rules: { "react-hooks/rules-of-hooks": "error", "react-hooks/exhaustive-deps": "error" },
  },
  layering,
);
