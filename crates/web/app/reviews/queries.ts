import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { usePages } from "../api/pages";
import type { BodyOf, Shelf } from "../api/types";
import { trashed } from "../ui/trash";

const of = (review: string) => ({ params: { path: { review } } });

export const useReviews = () =>
  usePages(
    ["reviews", "list"],
    (cursor) => ok(api.GET("/api/reviews", { params: { query: { cursor } } })),
    (page) => page.reviews,
  );

export const readReview = (id: string) => ok(api.GET("/api/reviews/{review}", of(id)));

export const reviewQuery = (id: string) => queryOptions({ queryKey: ["reviews", id], queryFn: () => readReview(id) });

export const recordsQuery = (review: string, query: { list: Shelf; query?: string; offset?: number; limit: number }) =>
  queryOptions({
    queryKey: ["reviews", review, "records", query],
    queryFn: () => ok(api.GET("/api/reviews/{review}/records", { params: { path: { review }, query } })),
    placeholderData: keepPreviousData,
  });

export const studiesQuery = (id: string) =>
  queryOptions({
    queryKey: ["reviews", id, "studies"],
    queryFn: () => ok(api.GET("/api/reviews/{review}/studies", of(id))),
  });

export const resultsQuery = (id: string) =>
  queryOptions({
    queryKey: ["reviews", id, "results"],
    queryFn: () => ok(api.GET("/api/reviews/{review}/results", of(id))),
  });

export const createReview = (body: BodyOf<"reviews.create">, workspace?: string) =>
  ok(api.POST("/api/reviews", { headers: { "x-workspace": workspace }, body }));

export const updateReview = (id: string, body: BodyOf<"reviews.update">) =>
  ok(api.PATCH("/api/reviews/{review}", { ...of(id), body }));

export const deleteReview = (id: string) => trashed(api.DELETE("/api/reviews/{review}", of(id)));

export const importRecords = (id: string, body: BodyOf<"reviews.import">) =>
  ok(api.POST("/api/reviews/{review}/imports", { ...of(id), body }));

export const decide = (id: string, body: BodyOf<"reviews.decide">) =>
  ok(api.POST("/api/reviews/{review}/decisions", { ...of(id), body }));

export const propose = (id: string, body: BodyOf<"reviews.propose">) =>
  ok(api.POST("/api/reviews/{review}/proposals", { ...of(id), body }));

export const accept = (id: string, body: BodyOf<"reviews.accept">) =>
  ok(api.POST("/api/reviews/{review}/acceptances", { ...of(id), body }));

export const attachTexts = (id: string, body: BodyOf<"reviews.attach">) =>
  ok(api.POST("/api/reviews/{review}/texts", { ...of(id), body }));

export const extractNumbers = (id: string, body: BodyOf<"reviews.extract">) =>
  ok(api.POST("/api/reviews/{review}/extractions", { ...of(id), body }));

export const setNumber = (id: string, body: BodyOf<"reviews.set_number">) =>
  ok(api.PUT("/api/reviews/{review}/numbers", { ...of(id), body }));

export const appraise = (id: string, body: BodyOf<"reviews.appraise">) =>
  ok(api.POST("/api/reviews/{review}/appraisals", { ...of(id), body }));

export const judgeBias = (id: string, body: BodyOf<"reviews.judge_bias">) =>
  ok(api.PUT("/api/reviews/{review}/judgements", { ...of(id), body }));

export const writeReport = (id: string, body: BodyOf<"reviews.report">) =>
  ok(api.POST("/api/reviews/{review}/reports", { ...of(id), body }));

export const exportUrl = (id: string, format: string) => `/api/reviews/${id}/export?format=${format}`;
