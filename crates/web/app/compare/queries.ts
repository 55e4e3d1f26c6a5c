import { queryOptions } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { usePages } from "../api/pages";
import type { BodyOf } from "../api/types";
import { trashed } from "../ui/trash";

export const REFRESH_MS = 1_500;

const ofComparison = (comparison: string) => ({ params: { path: { comparison } } });

export const useComparisons = () =>
  usePages(
    ["comparisons", "list"],
    (cursor) => ok(api.GET("/api/comparisons", { params: { query: { cursor } } })),
    (page) => page.comparisons,
  );

export const comparisonQuery = (id: string) =>
  queryOptions({
    queryKey: ["comparisons", "one", id],
    queryFn: () => ok(api.GET("/api/comparisons/{comparison}", ofComparison(id))),
    refetchInterval: ({ state }) =>
      state.data?.diff === null && state.data.deleted.length === 0 && !state.error ? REFRESH_MS : false,
  });

export const createComparison = (body: BodyOf<"comparisons.create">) => ok(api.POST("/api/comparisons", { body }));

export const deleteComparison = (id: string) => trashed(api.DELETE("/api/comparisons/{comparison}", ofComparison(id)));
