import {
  CalendarClock,
  Columns2,
  Folder,
  Globe,
  History,
  Inbox,
  Library,
  ListChecks,
  ListFilter,
  MessageSquareQuote,
  PenLine,
  Radar,
  ScanSearch,
  Waypoints,
} from "lucide-react";

/** Those that a wide screen shows in its bar. */
export const MAIN_PLACES = [
  { path: "/", name: "Ask", icon: PenLine },
  { path: "/runs", name: "History", icon: History },
  { path: "/library", name: "Library", icon: Library },
  { path: "/workspace", name: "Workspace", icon: Folder },
  { path: "/audit", name: "Audit", icon: ScanSearch },
  { path: "/tasks", name: "Tasks", icon: ListChecks },
];

export const MORE_PLACES = [
  { path: "/chat", name: "Research chat", icon: MessageSquareQuote },
  { path: "/graph", name: "Graph", icon: Waypoints },
  { path: "/compare", name: "Compare", icon: Columns2 },
  { path: "/reviews", name: "Systematic reviews", icon: ListFilter },
  { path: "/read", name: "Reader", icon: Globe },
  { path: "/inbox", name: "Inbox", icon: Inbox },
  { path: "/watches", name: "Watches", icon: Radar },
  { path: "/schedules", name: "Schedules", icon: CalendarClock },
];

export const PLACES = [...MAIN_PLACES, ...MORE_PLACES];
