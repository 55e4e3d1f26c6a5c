import "../../styles/report.css";
import { ListPlus, PenLine } from "lucide-react";
import { useState } from "react";
import type { Finding } from "../../api/types";
import { useMayEdit } from "../../lib/session";
import { TaskDialog } from "../../tasks/TaskDialog";
import { IconButton } from "../../ui/Button";
import { ReviseDialog } from "../dialogs/ReviseDialog";
import { useRoom } from "../room";
import { useTeamwork } from "../teamwork/teamwork";
import { directionOf } from "../wording";
import { Masthead } from "./Masthead";
import type { ReportSection } from "./sections";
import { taskTitleOf } from "./taskTitle";

export function Report({ sections }: { sections: ReportSection[] }) {
  const { run, claims } = useRoom();
  const mayEdit = useMayEdit();
  const mayRevise = useTeamwork()?.mayChange;
  const [tasked, setTasked] = useState<Finding>();
  const [revised, setRevised] = useState<Finding>();
  return (
    <>
      <article
        className="report"
        data-writer={run.writer}
        lang={run.document.language ?? undefined}
        dir={run.document.is_right_to_left ? "rtl" : undefined}
      >
        <Masthead />
        {sections.map(({ id, heading, level, body, finding, isApparatus }) => {
          const Heading = level === 1 ? "h2" : level === 2 ? "h3" : "h4";
          return (
            <section
              key={id}
              id={id}
              tabIndex={-1}
              className={isApparatus ? "apparatus" : "finding"}
              data-level={level}
            >
              <header>
                <Heading dir={directionOf(heading)}>{heading}</Heading>
                {mayRevise && finding && (
                  <IconButton icon={PenLine} label={`Revise “${heading}”`} onClick={() => setRevised(finding)} />
                )}
                {mayEdit && finding && finding.claims.length > 0 && (
                  <IconButton
                    icon={ListPlus}
                    label={`Make a task from “${heading}”`}
                    onClick={() => setTasked(finding)}
                  />
                )}
              </header>
              {body}
            </section>
          );
        })}
      </article>
      {revised && <ReviseDialog run={run} section={revised} onClose={() => setRevised(undefined)} />}
      {tasked && (
        <TaskDialog
          title={taskTitleOf(tasked, claims, run.question)}
          evidence={{ run: run.id, finding: tasked.id }}
          onClose={() => setTasked(undefined)}
        />
      )}
    </>
  );
}
