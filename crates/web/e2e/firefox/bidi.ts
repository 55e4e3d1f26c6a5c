// An ordinary Firefox, driven through WebDriver BiDi. Playwright cannot do that itself: it needs either its own build of
// Firefox, or the command `emulation.setMediaFeaturesOverride`, which Firefox 157 does not have yet.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

type Message =
  | { type: "success"; id: number; result: unknown }
  | { type: "error"; id: number; message: string }
  | { type: "event"; params: { level: string; text: string } };

type Evaluated =
  { type: "success"; result: { value?: unknown } } | { type: "exception"; exceptionDetails: { text: string } };

/** The character that stands for the Enter key in WebDriver. */
export const ENTER = "\uE007";

export type Tab = Awaited<ReturnType<typeof openTab>>;

/** Starts a headless Firefox with a profile of its own, and gives `use` a tab in it. */
export async function withFirefox(program: string, use: (tab: Tab) => Promise<void>) {
  const profile = mkdtempSync(join(tmpdir(), "researchx-firefox-"));
  const options = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile];
  const browser = spawn(program, options, { stdio: ["ignore", "ignore", "pipe"] });
  try {
    const socket = new WebSocket(`${await addressIn(browser.stderr)}/session`);
    await new Promise((resolve, reject) => {
      socket.onopen = resolve;
      socket.onerror = () => reject(new Error("Firefox refused the connection"));
    });
    await use(await openTab(socket));
  } finally {
    if (browser.kill("SIGKILL")) await once(browser, "exit");
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

function addressIn(log: Readable) {
  return new Promise<string>((resolve, reject) => {
    const said: string[] = [];
    createInterface(log)
      .on("line", (line) => {
        said.push(line);
        const address = /WebDriver BiDi listening on (ws:\S+)/.exec(line)?.[1];
        if (address) resolve(address);
      })
      .on("close", () => reject(new Error(`Firefox ended: ${said.join("\n")}`)));
  });
}

async function openTab(socket: WebSocket) {
  const errors: string[] = [];
  const commands: { resolve: (result: unknown) => void; reject: (error: Error) => void }[] = [];
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    const message = JSON.parse(data) as Message;
    if (message.type === "success") commands[message.id]?.resolve(message.result);
    else if (message.type === "error") commands[message.id]?.reject(new Error(message.message));
    else if (message.params.level === "error") errors.push(message.params.text);
  };
  const send = (method: string, params: object) =>
    new Promise<unknown>((resolve, reject) => {
      socket.send(JSON.stringify({ id: commands.length, method, params }));
      commands.push({ resolve, reject });
    });

  await send("session.new", { capabilities: {} });
  const { context } = (await send("browsingContext.create", { type: "tab" })) as { context: string };
  await send("session.subscribe", { events: ["log.entryAdded"], contexts: [context] });
  await send("browsingContext.setViewport", { context, viewport: { width: 1440, height: 900 } });
  return {
    /** What the page has thrown, or written to its console as an error. */
    errors,
    goto: (url: string) => send("browsingContext.navigate", { context, url, wait: "complete" }),
    /** The value of an expression in the page, if it is a string, a number or a boolean. */
    async evaluate(expression: string) {
      const reply = (await send("script.evaluate", {
        expression,
        target: { context },
        awaitPromise: false,
      })) as Evaluated;
      if (reply.type === "exception") throw new Error(reply.exceptionDetails.text);
      return reply.result.value;
    },
    /** Presses the key of each character, on whatever has the focus. */
    type(keys: string) {
      const actions = Array.from(keys).flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value })));
      return send("input.performActions", { context, actions: [{ type: "key", id: "keyboard", actions }] });
    },
  };
}
