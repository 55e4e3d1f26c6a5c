import { queryOptions } from "@tanstack/react-query";
import { queryClient } from "../api/cache";
import { api, ofRun, ok } from "../api/client";
import type { BodyOf, Source } from "../api/types";
import { hasEnded } from "../lib/vocabulary";

export const manuscriptQuery = (run: string) =>
  queryOptions({
    queryKey: ["static", "manuscript", run],
    queryFn: () => ok(api.GET("/api/runs/{id}/manuscript", ofRun(run))),
    staleTime: "static",
  });

export const sourceQuery = (run: string, { id, sha256 }: Source) =>
  queryOptions({
    queryKey: ["static", "source", run, id, sha256],
    queryFn: () => ok(api.GET("/api/runs/{id}/sources/{source}", { params: { path: { id: run, source: id } } })),
    staleTime: "static",
  });

export const exportsQuery = (run: string) =>
  queryOptions({ queryKey: ["exports", run], queryFn: () => ok(api.GET("/api/runs/{id}/exports", ofRun(run))) });

export const createExport = (run: string, body: BodyOf<"exports.create">) =>
  ok(api.POST("/api/runs/{id}/exports", { ...ofRun(run), body }));

export const sharesQuery = (run: string) =>
  queryOptions({ queryKey: ["shares", run], queryFn: () => ok(api.GET("/api/runs/{id}/shares", ofRun(run))) });

export const createShare = (run: string, body: BodyOf<"shares.create">) =>
  ok(api.POST("/api/runs/{id}/shares", { ...ofRun(run), body }));

export const revokeShare = (run: string, share: string) =>
  ok(api.DELETE("/api/runs/{id}/shares/{share}", { params: { path: { id: run, share } } }));

export const ticksQuery = (run: string) =>
  queryOptions({ queryKey: ["ticks", run], queryFn: () => ok(api.GET("/api/runs/{id}/ticks", ofRun(run))) });

export async function changeTicks(run: string, body: { tick?: string[]; untick?: string[] }) {
  const list = await ok(api.PATCH("/api/runs/{id}/ticks", { ...ofRun(run), body }));
  await queryClient.cancelQueries(ticksQuery(run));
  queryClient.setQueryData(ticksQuery(run).queryKey, list);
}

export const verifyRun = (run: string, look_up: boolean) =>
  ok(api.POST("/api/runs/{id}/verify", { ...ofRun(run), body: { look_up } }));

export const repeatRun = (run: string) => ok(api.POST("/api/runs/{id}/rerun", { ...ofRun(run), body: {} }));

export const continueRun = (run: string, question: string) =>
  ok(api.POST("/api/runs/{id}/continue", { ...ofRun(run), body: { question } }));

export const reviseRun = (run: string, body: BodyOf<"runs.revise">) =>
  ok(api.POST("/api/runs/{id}/revise", { ...ofRun(run), body }));

export const rewordClaim = (run: string, body: BodyOf<"runs.reword">) =>
  ok(api.POST("/api/runs/{id}/reword", { ...ofRun(run), body }));

export const versionsQuery = (run: string) =>
  queryOptions({
    queryKey: ["versions", run],
    queryFn: () => ok(api.GET("/api/runs/{id}/versions", ofRun(run))),
    // The end of a revision is not among the workspace's changes.
    refetchInterval: ({ state }) => (state.data?.versions.some(({ status }) => !hasEnded(status)) ? 4_000 : false),
  });

export const commentsQuery = (run: string) =>
  queryOptions({ queryKey: ["comments", run], queryFn: () => ok(api.GET("/api/runs/{id}/comments", ofRun(run))) });

export const createComment = (run: string, body: BodyOf<"comments.create">) =>
  ok(api.POST("/api/runs/{id}/comments", { ...ofRun(run), body }));

export const deleteComment = (id: string, comment: string) =>
  ok(api.DELETE("/api/runs/{id}/comments/{comment}", { params: { path: { id, comment } } }));

export const overruleRun = (run: string, body: BodyOf<"runs.overrule">) =>
  ok(api.POST("/api/runs/{id}/overrule", { ...ofRun(run), body }));
