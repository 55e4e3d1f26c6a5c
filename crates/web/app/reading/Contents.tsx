import { useEffect, useState } from "react";
import { type ReportSection, goToSection } from "./report/sections";
import { useTeamwork } from "./teamwork/teamwork";

/** How far below the top of the window a heading counts as reached. */
const READING_LINE_PX = 160;

export function Contents({ sections }: { sections: ReportSection[] }) {
  const current = useCurrentSection();
  const teamwork = useTeamwork();
  return (
    <nav className="contents" aria-label="Contents">
      <p className="label">Contents</p>
      <ol>
        {sections.map(({ id, heading, level }) => (
          <li key={id} data-level={level}>
            <a
              href={`#${id}`}
              dir="auto"
              aria-current={id === (current ?? sections[0]?.id) ? "location" : undefined}
              onClick={(event) => {
                event.preventDefault();
                goToSection(id);
              }}
            >
              {heading}
            </a>
          </li>
        ))}
      </ol>
      <dl className="keys">
        <div>
          <dt>
            <kbd>J</kbd> <kbd>K</kbd>
          </dt>
          <dd>Next, previous claim</dd>
        </div>
        <div>
          <dt>
            <kbd>X</kbd>
          </dt>
          <dd>Tick it off</dd>
        </div>
        {teamwork?.mayChange && (
          <div>
            <dt>
              <kbd>E</kbd> <kbd>C</kbd>
            </dt>
            <dd>Edit it, comment</dd>
          </div>
        )}
        <div>
          <dt>
            <kbd>L</kbd>
          </dt>
          <dd>Ledger</dd>
        </div>
      </dl>
    </nav>
  );
}

function useCurrentSection() {
  const [current, setCurrent] = useState<string>();
  useEffect(() => {
    const onScroll = () => {
      const sections = [...document.querySelectorAll(".report > section")];
      // The last sections never reach the line, so it sinks through the window as the end comes near.
      const remaining = document.documentElement.scrollHeight - innerHeight - scrollY;
      const line = Math.max(READING_LINE_PX, Math.min(innerHeight - 2 * remaining, 2 * scrollY));
      setCurrent(sections.findLast((section) => section.getBoundingClientRect().top < line)?.id);
    };
    addEventListener("scroll", onScroll, { passive: true });
    return () => removeEventListener("scroll", onScroll);
  }, []);
  return current;
}
