import { useAction } from "../api/action";
import { api, ok } from "../api/client";
import { queryClient } from "../api/queries";
import type { GrantChanges } from "../api/types";

/** In a rule, every model. */
export const ANY = "*";

/** It is pending until the tools have been read again, so that a switch can show its new state meanwhile. */
export const useGranting = () =>
  useAction(async (body: GrantChanges) => {
    await ok(api.PATCH("/api/tools", { body }));
    await queryClient.invalidateQueries({ queryKey: ["tools"] });
  });
