import {
  BookCheck,
  CornerDownRight,
  Download,
  List,
  ListChecks,
  ListPlus,
  MessageSquareQuote,
  PenLine,
  RefreshCw,
  Repeat,
  Share2,
  Signpost,
} from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { useDiscuss } from "../chat/discuss";
import { RunMenu } from "../history/RunMenu";
import { useAction } from "../lib/action";
import { counted } from "../lib/format";
import { useHolder } from "../lib/session";
import { announce } from "../lib/toasts";
import { useShowRun } from "../run/control";
import { SteerDialog } from "../run/SteerDialog";
import { TaskDialog } from "../tasks/TaskDialog";
import { Button } from "../ui/Button";
import { ForEditors } from "../ui/Editing";
import { Menu, MenuItem } from "../ui/Menu";
import { ContinueDialog } from "./dialogs/ContinueDialog";
import { ExportDialog } from "./dialogs/ExportDialog";
import { ReviseDialog } from "./dialogs/ReviseDialog";
import { ShareDialog } from "./dialogs/ShareDialog";
import { gapsOf } from "./gaps";
import { repeatRun, verifyRun } from "./queries";
import { type ReportSection, goToSection } from "./report/sections";
import { useRoom } from "./room";
import { useTeamwork } from "./teamwork/teamwork";

export function Toolbar({ sections }: { sections: ReportSection[] }) {
  const { run, lines, panel, showPanel } = useRoom();
  const [, navigate] = useLocation();
  const show = useShowRun();
  const [dialog, setDialog] = useState<"export" | "continue" | "revise" | "share" | "steer" | "task">();
  const close = () => setDialog(undefined);
  const rerun = useAction(() => repeatRun(run.id).then(show));
  const verify = useAction(async () => {
    const checked = await verifyRun(run.id, false);
    show(checked);
    const cited = new Set(checked.claims.flatMap((claim) => claim.citations.map(({ source }) => source)));
    const failing = checked.sources.filter(({ id, liveness }) => cited.has(id) && liveness !== "live").length;
    const unread = gapsOf(checked, lines).size;
    const problems = [
      failing > 0 && `Changed or out of reach: ${counted(failing, "source")}.`,
      unread > 0 && `Citing what could not be read: ${counted(unread, "sentence")}.`,
    ].filter(Boolean);
    announce(`Checked again. ${problems.join(" ") || "Every quote is still there."}`);
  });
  const lookUp = useAction(async () => {
    show(await verifyRun(run.id, true));
    announce("Checked again. The sources and notes say what was found.");
  });
  const discuss = useDiscuss(run);
  const isShareable = useHolder()?.role === "owner" && run.claims.length + run.findings.length > 0;
  const isResearch = run.writer !== "audited";
  const isRevisable = useTeamwork()?.mayChange;
  return (
    <div className="toolbar">
      <Menu label="Contents" icon={List} className="contents-menu">
        {sections.map(({ id, heading }) => (
          <MenuItem key={id} onSelect={() => goToSection(id)}>
            {heading}
          </MenuItem>
        ))}
      </Menu>
      <Button
        kind="quiet"
        icon={ListChecks}
        aria-pressed={panel === "ledger"}
        onClick={() => showPanel(panel === "ledger" ? null : "ledger")}
      >
        Ledger
      </Button>
      <span className="grow" />
      <ForEditors>
        {run.sources.length > 0 && (
          <Button kind="quiet" icon={MessageSquareQuote} busy={discuss.isPending} onClick={() => discuss.mutate()}>
            <span className="roomy">Discuss</span>
          </Button>
        )}
        {run.claims.length > 0 && (
          <Button kind="quiet" icon={RefreshCw} busy={verify.isPending} onClick={() => verify.mutate()}>
            <span className="roomy">Check again</span>
          </Button>
        )}
        {isResearch && (
          <Button kind="quiet" icon={CornerDownRight} onClick={() => setDialog("continue")}>
            <span className="roomy">Continue</span>
          </Button>
        )}
      </ForEditors>
      <Button kind="quiet" icon={Download} onClick={() => setDialog("export")}>
        <span className="roomy">Export</span>
      </Button>
      <RunMenu run={run} onDeleted={() => navigate("/runs")}>
        {isShareable && (
          <MenuItem icon={Share2} onSelect={() => setDialog("share")}>
            Share…
          </MenuItem>
        )}
        <MenuItem icon={ListPlus} onSelect={() => setDialog("task")}>
          Make a task…
        </MenuItem>
        {isRevisable && (
          <MenuItem icon={PenLine} onSelect={() => setDialog("revise")}>
            Revise…
          </MenuItem>
        )}
        {isResearch && (
          <MenuItem icon={Signpost} onSelect={() => setDialog("steer")}>
            Add or rule out sources…
          </MenuItem>
        )}
        {run.sources.some(({ doi }) => doi) && (
          <MenuItem icon={BookCheck} onSelect={lookUp.mutate}>
            Look up its papers’ DOIs online
          </MenuItem>
        )}
        <MenuItem icon={Repeat} onSelect={rerun.mutate}>
          Run it again
        </MenuItem>
        <hr />
      </RunMenu>
      {dialog === "export" && <ExportDialog run={run} onClose={close} />}
      {dialog === "continue" && <ContinueDialog run={run} onClose={close} />}
      {dialog === "revise" && <ReviseDialog run={run} onClose={close} />}
      {dialog === "share" && <ShareDialog run={run} onClose={close} />}
      {dialog === "steer" && <SteerDialog run={run} onClose={close} />}
      {dialog === "task" && (
        <TaskDialog title={run.question} evidence={{ run: run.id, with_report: true }} onClose={close} />
      )}
    </div>
  );
}
