import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import type { BodyOf } from "../api/types";

export const meQuery = queryOptions({ queryKey: ["me"], queryFn: () => ok(api.GET("/api/me")) });

export const searchQuery = (query: string) =>
  queryOptions({
    queryKey: ["search", query],
    queryFn: ({ signal }) => ok(api.GET("/api/search", { params: { query: { query, limit: 6 } }, signal })),
    enabled: /[\p{L}\p{N}]/u.test(query),
    placeholderData: keepPreviousData,
  });

export const createSession = (name: string, password: string) =>
  ok(api.POST("/api/session", { body: { name, password } }));

export const beginProviderLogin = () => ok(api.GET("/api/session/oidc"));

export const finishProviderLogin = (body: BodyOf<"sessions.finish_oidc">) =>
  ok(api.POST("/api/session/oidc", { body }));

export const deleteSession = () => ok(api.DELETE("/api/session"));
