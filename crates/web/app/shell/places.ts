import { History, Library, ListChecks, ListFilter, PenLine, ScanSearch } from "lucide-react";

export const PLACES = [
  { path: "/", name: "Ask", icon: PenLine },
  { path: "/runs", name: "History", icon: History },
  { path: "/library", name: "Library", icon: Library },
  { path: "/audit", name: "Audit", icon: ScanSearch },
  { path: "/screening", name: "Screening", icon: ListFilter },
  { path: "/tasks", name: "Tasks", icon: ListChecks },
];
