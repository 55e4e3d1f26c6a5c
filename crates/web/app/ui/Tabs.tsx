import { type KeyboardEvent, type ReactNode, useId } from "react";
import { Link, useLocation } from "wouter";
import { keysOf } from "../lib/vocabulary";

const reveal = (link: HTMLElement | null) => link?.scrollIntoView({ block: "nearest", inline: "nearest" });

/** The parts of a screen, by their addresses. */
export function LinkTabs({ label, names }: { label: string; names: Record<string, string> }) {
  const [here] = useLocation();
  return (
    <nav className="tabs" aria-label={label}>
      {Object.entries(names).map(([path, name]) => (
        <Link
          key={path}
          href={path}
          ref={path === here ? reveal : undefined}
          aria-current={path === here ? "page" : undefined}
        >
          {name}
        </Link>
      ))}
    </nav>
  );
}

interface Props<T extends string> {
  label: string;
  names: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
  children: ReactNode;
}

export function Tabs<T extends string>({ label, names, value, onChange, children }: Props<T>) {
  const id = useId();
  const tabs = keysOf(names);
  const onKeyDown = ({ key }: KeyboardEvent) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    const next = step && tabs.at((tabs.indexOf(value) + step) % tabs.length);
    if (!next) return;
    onChange(next);
    document.getElementById(id + next)?.focus();
  };
  return (
    <>
      <div className="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map((tab) => (
          <button
            key={tab}
            id={id + tab}
            type="button"
            role="tab"
            aria-selected={tab === value}
            tabIndex={tab === value ? 0 : -1}
            onClick={() => onChange(tab)}
          >
            {names[tab]}
          </button>
        ))}
      </div>
      <div key={value} className="tab-panel" role="tabpanel" aria-labelledby={id + value}>
        {children}
      </div>
    </>
  );
}
