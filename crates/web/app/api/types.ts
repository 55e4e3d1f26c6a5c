import type { components, operations, paths } from "./schema";

type Schemas = components["schemas"];

export type Account = Schemas["Account"];
export type AttachedQuote = Schemas["AttachedQuote"];
export type Block = Schemas["Block"];
export type Card = Schemas["Card"];
export type Cell = Schemas["Cell"];
export type ChangeEvent = Schemas["ChangeEvent"];
export type Chart = Schemas["Chart"];
export type ChatEvents = Schemas["ChatEvents"];
export type Check = Schemas["Check"];
export type Choice = Schemas["Choice"];
export type Citation = Schemas["Citation"];
export type Claim = Schemas["Claim"];
export type ClaimComment = Schemas["ClaimComment"];
export type Compared = Schemas["Compared"];
export type Configuration = Schemas["Configuration"];
export type Conversation = Schemas["Conversation"];
export type Dials = Schemas["Dials"];
export type Diff = Schemas["Diff"];
export type DocumentDetail = Schemas["DocumentDetail"];
export type Domain = keyof StudyView["bias"];
export type Entity = Schemas["ListedEntity"];
export type EventList = Schemas["EventList"];
export type ExportFormat = Schemas["ExportFormat"];
export type Figure = Schemas["Figure"];
export type FiledChat = Schemas["FiledChat"];
export type Finding = Schemas["Finding"];
export type FlowStage = Schemas["FlowStage"];
export type FoundProvider = Schemas["FoundProvider"];
export type Graph = Schemas["Graph"];
export type GraphNode = Schemas["Node"];
export type Hit = Schemas["FiledWatchHit"];
export type Imported = Schemas["Imported"];
export type Item = Schemas["Item"];
export type KnownClaim = Schemas["ListedClaim"];
export type Link = Schemas["Link"];
export type Liveness = Schemas["Liveness"];
export type LogEntry = Schemas["LogEntry"];
export type ManuscriptLine = Schemas["ManuscriptLine"];
export type Matches = Schemas["Matches"];
export type Me = Schemas["Me"];
export type Method = Schemas["Method"];
export type Note = Schemas["FiledNote"];
export type OpenedPage = Schemas["OpenedPage"];
export type OutsideTool = Schemas["OutsideTool"];
export type Overrides = Schemas["RevisedOverrides"];
export type Phase = Schemas["Phase"];
export type Place = Schemas["Place"];
export type Plan = Schemas["Plan"];
export type PlanPart = Schemas["FiledPlanPart"];
export type Priority = Schemas["Priority"];
export type QuotedDocument = Schemas["QuotedDocument"];
export type RecordView = Schemas["RecordView"];
export type ReportBlock = Schemas["ReportBlock"];
export type ReportNote = Schemas["ReportNote"];
export type ReportVersion = Schemas["ReportVersion"];
export type Rerank = Schemas["Rerank"];
export type Review = Schemas["Review"];
export type ReviewView = Schemas["ReviewView"];
export type Risk = Schemas["Risk"];
export type Role = Schemas["Role"];
export type Ruling = Schemas["FactRuling"];
export type Run = Schemas["Run"];
export type RunEvent = Schemas["Event"];
export type RunSummary = Schemas["RunSummary"];
export type SavedPage = Schemas["SavedPage"];
export type Schedule = Schemas["FiledSchedule"];
export type Scope = Schemas["Scope"];
export type Shelf = NonNullable<NonNullable<operations["reviews.records"]["parameters"]["query"]>["list"]>;
export type Sibling = Schemas["Sibling"];
export type SlotStatus = Schemas["SlotStatus"];
export type Source = Schemas["Source"];
export type SourceText = Schemas["SourceText"];
export type Status = Schemas["Status"];
export type StudyView = Schemas["StudyView"];
export type Table = Schemas["Table"];
export type Tally = Schemas["Tally"];
export type Target = Schemas["Target"];
export type Task = Schemas["Task"];
export type Tick = Schemas["Tick"];
export type ToolList = Schemas["ToolList"];
export type ToolResult = Schemas["ToolResult"];
export type TreeSection = Schemas["ReportSection"];
export type TrialField = keyof StudyView["numbers"][string];
export type TrialOutcome = Schemas["TrialOutcome"];
export type Turn = Schemas["FiledTurn"];
export type Typical = Schemas["Typical"];
export type Unread = Schemas["Unread"];
export type Usage = Schemas["Usage"];
export type Verdict = Schemas["Verdict"];
export type Watch = Schemas["FiledWatch"];
export type Worker = Schemas["Worker"];

export type NewRun = NonNullable<paths["/api/runs"]["post"]["requestBody"]>["content"]["application/json"];
export type RunFilter = NonNullable<paths["/api/runs"]["get"]["parameters"]["query"]>;
export type Evidence =
  paths["/api/tasks/{task}/evidence"]["post"]["requestBody"]["content"]["application/json"]["evidence"];
export type Slot = NonNullable<
  NonNullable<paths["/api/diagnostics"]["post"]["requestBody"]>["content"]["application/json"]["slot"]
>;

/** The JSON body that an action takes. */
export type BodyOf<Action extends keyof operations> = operations[Action] extends {
  requestBody?: { content: { "application/json": infer Body } };
}
  ? Body
  : never;

export type AccountChanges = BodyOf<"users.update">;
export type Arrangement = BodyOf<"canvas.arrange">;
export type GrantChanges = BodyOf<"tools.set">;
export type ItemEdits = BodyOf<"items.edit">;
export type Mark = NonNullable<BodyOf<"plan.update">["marks"]>[number];
export type Message = BodyOf<"chats.send">;
