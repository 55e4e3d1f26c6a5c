import { defineConfig } from "@playwright/test";
import { chromium } from "./tools/chromium.js";

// The workers reach Firefox over a WebSocket, which Node.js 20 has only on request.
if (!("WebSocket" in globalThis))
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --experimental-websocket`;

// The limits only keep a failure from hanging. No test depends on how long anything takes.
export default defineConfig({
  testDir: "e2e",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  timeout: 300_000,
  expect: { timeout: 60_000 },
  projects: [
    { name: "chromium", testIgnore: "**/firefox/**" },
    // Its test starts the browser itself, so `use` does not apply to it.
    { name: "firefox", testMatch: "**/firefox/*.spec.ts" },
  ],
  use: {
    viewport: { width: 1440, height: 900 },
    locale: "en-GB",
    actionTimeout: 60_000,
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromium,
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    },
  },
});
