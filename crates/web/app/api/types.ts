import type { components, paths } from "./schema";

type Schemas = components["schemas"];

export type AuditRecord = Schemas["AuditRecord"];
export type Block = Schemas["Block"];
export type Cell = Schemas["Cell"];
export type Check = Schemas["Check"];
export type Citation = Schemas["Citation"];
export type Claim = Schemas["Claim"];
export type Configuration = Schemas["Configuration"];
export type Dials = Schemas["Dials"];
export type EventList = Schemas["EventList"];
export type ExportFormat = Schemas["ExportFormat"];
export type Finding = Schemas["Finding"];
export type FoundProvider = Schemas["FoundProvider"];
export type Imported = Schemas["Imported"];
export type Liveness = Schemas["Liveness"];
export type Me = Schemas["Me"];
export type Method = Schemas["Method"];
export type Phase = Schemas["Phase"];
export type Plan = Schemas["Plan"];
export type Priority = Schemas["Priority"];
export type Review = Schemas["Review"];
export type Role = Schemas["Role"];
export type Ruling = Schemas["FactRuling"];
export type Run = Schemas["Run"];
export type RunEvent = Schemas["Event"];
export type RunSummary = Schemas["RunSummary"];
export type Scope = Schemas["Scope"];
export type ScreenedRecord = Schemas["ScreenedRecord"];
export type Source = Schemas["Source"];
export type SourceText = Schemas["SourceText"];
export type Status = Schemas["Status"];
export type Table = Schemas["Table"];
export type Tally = Schemas["Tally"];
export type Task = Schemas["Task"];
export type User = Schemas["User"];
export type Typical = Schemas["Typical"];
export type Usage = Schemas["Usage"];
export type Verdict = Schemas["Verdict"];
export type Worker = Schemas["Worker"];

export type NewRun = NonNullable<paths["/api/runs"]["post"]["requestBody"]>["content"]["application/json"];
export type RunFilter = NonNullable<paths["/api/runs"]["get"]["parameters"]["query"]>;
export type Evidence =
  paths["/api/tasks/{task}/evidence"]["post"]["requestBody"]["content"]["application/json"]["evidence"];
export type Slot = NonNullable<
  NonNullable<paths["/api/diagnostics"]["post"]["requestBody"]>["content"]["application/json"]["slot"]
>;
