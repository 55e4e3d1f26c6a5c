import { useEffect, useState } from "react";
import { queryClient } from "../api/cache";
import type { RunEvent } from "../api/types";
import { runQuery } from "../history/queries";
import { hasEnded, keysOf } from "../lib/vocabulary";
import { readRunEvents } from "./queries";

/** Every type of event, since a stream delivers only those that are named, and whether it changes the run itself. */
const CHANGES_RUN: Record<RunEvent["type"], boolean> = {
  status: true,
  phase: true,
  planned: true,
  amended: true,
  retrying: true,
  verified: true,
  worker: false,
  recalled: false,
  indexed: false,
  searched: false,
  read: false,
  unread: false,
  opened: false,
  found: false,
  outlined: false,
  drafted: false,
  written: false,
  checked: false,
  rejected: false,
  spent: false,
  warning: false,
  note: false,
};

const BATCH_MS = 120;
const RETRY_MS = 2_000;

type Connection = "streaming" | "polling" | "lost";

/** A run's events from the first, each once. When the stream breaks, polling goes on from the last one seen. */
export function useEvents(id: string) {
  const [events, setEvents] = useState<RunEvent[]>([]);
  const [connection, setConnection] = useState<Connection>("streaming");

  useEffect(() => {
    const stop = new AbortController();
    const seen: RunEvent[] = [];
    let shown = 0;
    const receive = (event: RunEvent) => event.seq > (seen.at(-1)?.seq ?? -1) && seen.push(event);
    const timer = setInterval(() => {
      if (seen.length === shown) return;
      if (seen.slice(shown).some(({ type }) => CHANGES_RUN[type])) {
        void queryClient.invalidateQueries(runQuery(id));
        void queryClient.invalidateQueries({ queryKey: ["runs"] });
      }
      shown = seen.length;
      setEvents([...seen]);
    }, BATCH_MS);

    async function poll() {
      while (!stop.signal.aborted) {
        try {
          const page = await readRunEvents(id, { after: seen.at(-1)?.seq, wait_ms: 3_000 }, stop.signal);
          page.events.forEach(receive);
          if (hasEnded(page.status) && !page.has_more) return;
          setConnection("polling");
        } catch {
          setConnection("lost");
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        }
      }
    }

    const stream = new EventSource(`/api/runs/${id}/events`);
    for (const type of keysOf(CHANGES_RUN)) {
      stream.addEventListener(type, ({ data }: MessageEvent<string>) => receive(JSON.parse(data) as RunEvent));
    }
    stream.onerror = () => {
      stream.close();
      void poll();
    };
    return () => {
      stop.abort();
      stream.close();
      clearInterval(timer);
    };
  }, [id]);

  return { events, connection };
}
