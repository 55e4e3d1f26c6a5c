import { keepPreviousData, queryOptions, useInfiniteQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import type { BodyOf } from "../api/types";
import { trashed } from "../ui/trash";

const PAGE = 100;
const HITS = 20;

const ofCollection = (collection: string) => ({ params: { path: { collection } } });

/** `workspace` is needed only if it is not the current one. */
export const readCollections = (workspace?: string) =>
  ok(api.GET("/api/library", { headers: { "x-workspace": workspace } }));

export const readCollection = (collection: string, query: { after?: number; limit: number }, workspace?: string) =>
  ok(
    api.GET("/api/library/{collection}", {
      headers: { "x-workspace": workspace },
      params: { path: { collection }, query },
    }),
  );

export const collectionsQuery = queryOptions({
  queryKey: ["library", "collections"],
  queryFn: () => readCollections(),
});

export const useDocuments = (collection: string) =>
  useInfiniteQuery({
    queryKey: ["library", "collection", collection],
    queryFn: ({ pageParam }) => readCollection(collection, { after: pageParam, limit: PAGE }),
    initialPageParam: 0,
    getNextPageParam: ({ documents }) => documents[PAGE - 1]?.number,
    select: ({ pages }) => ({ failed: pages[0]?.failed ?? [], documents: pages.flatMap((page) => page.documents) }),
  });

export const documentQuery = (collection: string, document: string) =>
  queryOptions({
    queryKey: ["library", "document", collection, document],
    queryFn: () =>
      ok(api.GET("/api/library/{collection}/document", { params: { path: { collection }, query: { document } } })),
  });

/** It is asked as one types, so it is the quick search, which calls no chat model. */
export const hitsQuery = (collection: string, query: string) =>
  queryOptions({
    queryKey: ["library", "hits", collection, query],
    queryFn: ({ signal }) =>
      ok(
        api.POST("/api/search/library", {
          body: { query, collections: [collection], limit: HITS, effort: { mode: "quick" } },
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
  });

export const readExtensions = () => ok(api.GET("/api/extensions"));

export const treeQuery = queryOptions({ queryKey: ["library", "tree"], queryFn: () => ok(api.GET("/api/tree")) });

export const readerQuery = (url: string) =>
  queryOptions({
    queryKey: ["static", "reader", url],
    queryFn: () => ok(api.GET("/api/reader", { params: { query: { url } } })),
    staleTime: "static",
  });

export const savePage = (body: BodyOf<"reader.save">) => ok(api.POST("/api/reader/save", { body }));

export const addSources = (collection: string, sources: string[]) =>
  ok(api.POST("/api/library/{collection}/sources", { ...ofCollection(collection), body: { sources } }));

export const reindexCollection = (collection: string, document: string | null) =>
  ok(api.POST("/api/library/{collection}/reindex", { ...ofCollection(collection), body: { document } }));

export const moveDocument = (collection: string, body: BodyOf<"library.move">) =>
  ok(api.POST("/api/library/{collection}/move", { ...ofCollection(collection), body }));

export const removeDocument = (collection: string, url: string) =>
  trashed(api.POST("/api/library/{collection}/remove", { ...ofCollection(collection), body: { sources: [url] } }));

export const deleteCollection = (collection: string) =>
  trashed(api.DELETE("/api/library/{collection}", ofCollection(collection)));
