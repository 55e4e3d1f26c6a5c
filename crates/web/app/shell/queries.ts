import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import type { BodyOf } from "../api/types";

export const meQuery = queryOptions({ queryKey: ["me"], queryFn: () => ok(api.GET("/api/me")) });

export const hasWords = (text: string) => /[\p{L}\p{N}]/u.test(text);

/** Its data names its query, since the last one's stays in place while the next is read. */
export const searchQuery = (query: string, limit: number) =>
  queryOptions({
    queryKey: ["search", query, limit],
    queryFn: async ({ signal }) => ({
      query,
      found: await ok(api.GET("/api/search", { params: { query: { query, limit, group: true } }, signal })),
    }),
    enabled: hasWords(query),
    placeholderData: keepPreviousData,
  });

/** It is asked once for each visit, so that no later answer can take a screen away. */
export const whereaboutsQuery = (query: { id?: string; collection?: string }) =>
  queryOptions({
    queryKey: ["static", "whereabouts", query],
    queryFn: () => ok(api.GET("/api/whereabouts", { params: { query } })),
    staleTime: "static",
    gcTime: 0,
  });

export const createSession = (name: string, password: string) =>
  ok(api.POST("/api/session", { body: { name, password } }));

export const beginProviderLogin = () => ok(api.GET("/api/session/oidc"));

export const finishProviderLogin = (body: BodyOf<"sessions.finish_oidc">) =>
  ok(api.POST("/api/session/oidc", { body }));

export const deleteSession = () => ok(api.DELETE("/api/session"));
