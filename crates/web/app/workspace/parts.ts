import { queryOptions } from "@tanstack/react-query";
import { FileOutput, Flag, ListChecks } from "lucide-react";
import { api, ok } from "../api/client";

export const PARTS = {
  milestone: { name: "Milestone", icon: Flag },
  checklist: { name: "Checklist", icon: ListChecks },
  output: { name: "Output", icon: FileOutput },
};

export const planQuery = queryOptions({
  queryKey: ["plan"],
  queryFn: async () => (await ok(api.GET("/api/plan"))).parts,
});

export const ofPart = (part: string) => ({ params: { path: { part } } });
