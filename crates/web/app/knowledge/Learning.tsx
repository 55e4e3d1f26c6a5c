import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { queryClient } from "../api/queries";
import { useMayEdit } from "../shell/Session";
import { Button } from "../ui/Button";
import { ErrorNotice, Warnings } from "../ui/Notice";

export const knowledgeQuery = (query: { text?: string; entity?: string; limit: number }) =>
  queryOptions({ queryKey: ["knowledge", query], queryFn: () => ok(api.GET("/api/knowledge", { params: { query } })) });

async function learn() {
  const warnings = new Set<string>();
  for (let hasMore = true; hasMore;) {
    const learned = await ok(api.POST("/api/knowledge/learn", { body: {} }));
    learned.warnings.forEach((warning) => warnings.add(warning));
    hasMore = learned.has_more && learned.runs > 0;
  }
  await Promise.all(["knowledge", "graph"].map((key) => queryClient.invalidateQueries({ queryKey: [key] })));
  return [...warnings];
}

/** Takes in the claims of any runs that the workspace has not learned from, and says so meanwhile. */
export function Learning() {
  const isBehind = useQuery(knowledgeQuery({ limit: 1 })).data?.has_unlearned_runs ?? false;
  // As a query it happens once, however many parts of the screen ask for it.
  const learning = useQuery({
    queryKey: ["learning"],
    queryFn: learn,
    enabled: useMayEdit() && isBehind,
    staleTime: 0,
    refetchOnWindowFocus: false,
    retry: false,
  });
  return learning.isFetching ? (
    <p className="status" data-tone="accent" role="status">
      <span className="spinner" /> Taking in the latest runs
    </p>
  ) : (
    <>
      <ErrorNotice error={learning.error} action={<Button onClick={() => void learning.refetch()}>Try again</Button>} />
      <Warnings warnings={learning.data ?? []} />
    </>
  );
}
