import { queryOptions } from "@tanstack/react-query";
import { queryClient } from "../api/cache";
import { api, at, ok } from "../api/client";
import type { BodyOf } from "../api/types";
import { trashed } from "../ui/trash";

const ofClaim = (claim: string) => ({ params: { path: { claim } } });
const ofEntity = (entity: string) => ({ params: { path: { entity } } });

export const knowledgeQuery = (query: { text?: string; entity?: string; limit: number }) =>
  queryOptions({ queryKey: ["knowledge", query], queryFn: () => ok(api.GET("/api/knowledge", { params: { query } })) });

async function learn() {
  const warnings = new Set<string>();
  for (let hasMore = true; hasMore;) {
    const learned = await ok(api.POST("/api/knowledge/learn", { body: {} }));
    learned.warnings.forEach((warning) => warnings.add(warning));
    hasMore = learned.has_more && learned.runs > 0;
  }
  await Promise.all((["knowledge", "graph"] as const).map((key) => queryClient.invalidateQueries({ queryKey: [key] })));
  return [...warnings];
}

/** Learning is a query so that it happens once, however many parts of the screen ask for it. */
export const learningQuery = queryOptions({
  queryKey: ["learning"],
  queryFn: learn,
  staleTime: 0,
  refetchOnWindowFocus: false,
  retry: false,
});

export const readClaim = (id: string) => ok(api.GET("/api/claims/{claim}", ofClaim(id)));

export const createClaim = (body: BodyOf<"claims.create">) => ok(api.POST("/api/claims", { body }));

export const updateClaim = (id: string, body: BodyOf<"claims.update">) =>
  ok(api.PATCH("/api/claims/{claim}", { ...ofClaim(id), body }));

export const deleteClaim = (id: string, revision: number) =>
  trashed(api.DELETE("/api/claims/{claim}", at(revision, ofClaim(id))));

export const readEntity = (id: string) => ok(api.GET("/api/entities/{entity}", ofEntity(id)));

export const createEntity = (body: BodyOf<"entities.create">) => ok(api.POST("/api/entities", { body }));

export const updateEntity = (id: string, body: BodyOf<"entities.update">) =>
  ok(api.PATCH("/api/entities/{entity}", { ...ofEntity(id), body }));

export const mergeEntity = (id: string, into: string) =>
  ok(api.POST("/api/merge/entities", { body: { entities: [into, id] } }));

export const deleteEntity = (id: string, revision: number) =>
  trashed(api.DELETE("/api/entities/{entity}", at(revision, ofEntity(id))));
