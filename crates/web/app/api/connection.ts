// Whether the server answered the last request. While it does not, nobody knows what has become of its runs.

import { useSyncExternalStore } from "react";
import { api } from "./client";

/** A proxy answers with these for a server that is down. ResearchX itself never does. */
const OF_A_PROXY = [502, 503, 504];

const listeners = new Set<() => void>();
let isConnected = true;

function note(hasAnswered: boolean) {
  if (hasAnswered === isConnected) return;
  isConnected = hasAnswered;
  listeners.forEach((listener) => listener());
}

api.use({
  onResponse({ response }) {
    note(!OF_A_PROXY.includes(response.status));
  },
  onError({ request }) {
    if (!request.signal.aborted) note(false);
  },
});

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const useIsConnected = () => useSyncExternalStore(subscribe, () => isConnected);
