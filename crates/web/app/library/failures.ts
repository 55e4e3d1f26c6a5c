// The files that could not be added. The server keeps nothing of them, so this browser lists them until each is
// dismissed, or is added after all.

import { currentWorkspace } from "../api/client";
import { changeStored, useStored } from "../lib/stored";

export interface Failure {
  collection: string;
  name: string;
  size: number;
  error: { message: string; hint?: string };
}

const key = () => `failed-uploads:${currentWorkspace()}`;

const change = (update: (now: Failure[]) => Failure[]) => changeStored<Failure[]>(key(), [], update);

const without = (failures: Failure[], collection: string, name?: string) =>
  failures.filter((failure) => failure.collection !== collection || (name !== undefined && failure.name !== name));

export const useFailures = (collection: string) =>
  useStored<Failure[]>(key(), [])[0].filter((failure) => failure.collection === collection);

export function keepFailure(collection: string, { name, size }: File, { message, hint }: Failure["error"]) {
  change((now) => [...without(now, collection, name), { collection, name, size, error: { message, hint } }]);
}

/** Without a name, all those of the collection. */
export const dismissFailures = (collection: string, name?: string) => change((now) => without(now, collection, name));
