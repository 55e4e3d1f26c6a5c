// The browser's part in a login through the OpenID Connect provider. The tab keeps the attempt's secret while it is away,
// so a code that arrives in any other tab or browser opens nothing.

import { queryOptions } from "@tanstack/react-query";
import { ApiError } from "../api/client";
import { beginProviderLogin, finishProviderLogin } from "./queries";

const ATTEMPT = "researchx:login-attempt";
/** The screen that the person had asked for. */
const WANTED = "researchx:login-wanted";

/** What the provider has sent the browser back with, if it has. */
const answer = new URLSearchParams(location.pathname === "/login" ? location.search : "");

export async function leaveForProvider() {
  const { url, attempt } = await beginProviderLogin();
  sessionStorage.setItem(ATTEMPT, attempt);
  sessionStorage.setItem(WANTED, location.pathname + location.search);
  location.assign(url);
}

/** It ends only if the login fails, since otherwise the page is left. */
async function finish(): Promise<never> {
  const attempt = sessionStorage.getItem(ATTEMPT);
  sessionStorage.removeItem(ATTEMPT);
  // The code leaves the address and the history, and a second try still leads to the screen that was wanted.
  history.replaceState(null, "", location.origin + (sessionStorage.getItem(WANTED) ?? "/"));
  if (!attempt) throw new ApiError("INVALID_INPUT", "this login was not begun in this browser tab", "Log in again.");
  const code = answer.get("code");
  if (!code) throw new ApiError("UNAUTHORIZED", "the provider did not log you in", "Try again, or use a password.");
  await finishProviderLogin({ attempt, code, state: answer.get("state") ?? "" });
  return new Promise(() => location.reload());
}

let finishing: Promise<never> | undefined;

/** A code can be used only once, however often this is asked. */
export const returnQuery = queryOptions({
  queryKey: ["static", "login"],
  queryFn: () => (finishing ??= finish()),
  enabled: answer.has("state"),
  retry: false,
  refetchOnWindowFocus: false,
});
