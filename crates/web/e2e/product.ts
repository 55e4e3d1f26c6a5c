// The real binary in a fresh data folder, with every outside service on the testkit's stage.

import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { NewRun, Run } from "../app/api/types";
import { binary, stage } from "../tools/binary.js";

export const ADMIN = { name: "ada", password: "correct horse battery" };

export type Product = Awaited<ReturnType<typeof startProduct>>;

export async function startProduct({ accounts }: { accounts: boolean }) {
  const home = mkdtempSync(join(tmpdir(), "researchx-"));
  const fakes = start(stage, [], process.env);
  const { web, model, config } = JSON.parse(await fakes.line()) as Record<"web" | "model" | "config", string>;
  writeFileSync(join(home, "config.toml"), config);

  const inherited = Object.entries(process.env).filter(([name]) => !/^RESEARCHX_|_API_KEY$|_TOKEN$/.test(name));
  const env = { ...Object.fromEntries(inherited), RESEARCHX_HOME: home, RESEARCHX_CACHE: join(home, "cache") };
  const command = (args: string[], input = "") => execFileSync(binary, args, { env, input, stdio: "pipe" }).toString();
  if (accounts) command(["users", "update", "local", "--name", ADMIN.name, "--password"], ADMIN.password);
  const server = start(binary, ["serve", "--port", "0", "--json", ...(accounts ? ["--accounts"] : [])], env);
  const { url } = JSON.parse(await server.line()) as { url: string };

  async function call<T>(path: string, body?: unknown): Promise<T> {
    const response = await fetch(new URL(path, url), body ? { method: "POST", body: JSON.stringify(body) } : {});
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return (await response.json()) as T;
  }
  return {
    url,
    web,
    model,
    call,
    /** Runs the command line on the same data folder, and gives its output. */
    command,
    /** A run that has ended, made without the studio. */
    async research(request: NewRun): Promise<Run> {
      let run = await call<Run>("/api/runs", { ...request, approve: true });
      while (run.phase !== "done") run = await call<Run>(`/api/runs/${run.id}?wait_ms=5000`);
      return run;
    },
    /** `hold` keeps the model from writing until `release`. */
    async direct(order: "hold" | "release") {
      fakes.child.stdin.write(`${order}\n`);
      await fakes.line();
    },
    async stop() {
      await Promise.all([server.child, fakes.child].map(kill));
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

function start(program: string, args: string[], env: NodeJS.ProcessEnv) {
  const child = spawn(program, args, { env });
  let said = "";
  child.stderr.on("data", (chunk) => (said += String(chunk)));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function line() {
    const next = await lines.next();
    if (next.done) throw new Error(`${program} ended: ${said}`);
    return next.value;
  }
  return { child, line };
}

async function kill(child: ChildProcessWithoutNullStreams) {
  if (child.kill("SIGKILL")) await once(child, "exit");
}
