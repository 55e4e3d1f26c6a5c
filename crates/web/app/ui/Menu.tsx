import type { LucideIcon } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from "react";
import { Button, type ButtonProps } from "./Button";
import { placeBy } from "./placement";

const ITEMS = "[role^=menuitem]:not(:disabled)";

interface Props extends Omit<ButtonProps, "content"> {
  label: string;
  /** What its button shows beside the icon. */
  content?: ReactNode;
}

export function Menu({ label, content, children, className = "", ...button }: Props) {
  const id = useId();
  const trigger = useRef<HTMLButtonElement>(null);
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        ref={trigger}
        kind="quiet"
        className={content ? className : `square ${className}`}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={isOpen}
        popoverTarget={id}
        {...button}
      >
        {content}
      </Button>
      <div
        id={id}
        className="menu"
        popover="auto"
        role="menu"
        aria-label={label}
        data-placed={isOpen}
        onKeyDown={moveFocus}
        onClick={({ currentTarget, target }) =>
          (target as Element).closest("[role=menuitem], [role=menuitemradio]") && currentTarget.hidePopover()
        }
        onToggle={({ currentTarget: menu, newState }) => {
          setOpen(newState === "open");
          if (newState !== "open" || !trigger.current) return;
          placeBy(menu, trigger.current.getBoundingClientRect());
          menu.querySelector<HTMLElement>(ITEMS)?.focus();
        }}
      >
        {children}
      </div>
    </>
  );
}

function moveFocus(event: KeyboardEvent<HTMLElement>) {
  if (event.key === "Tab") event.currentTarget.hidePopover();
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(ITEMS)];
  const at = items.indexOf(event.target as HTMLElement);
  const to = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  items.at(to)?.focus();
}

interface ItemProps {
  icon?: LucideIcon;
  /** Makes it one of a set, or with `multiple` a switch that leaves the menu open. */
  checked?: boolean;
  multiple?: boolean;
  disabled?: boolean;
  onSelect: () => void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, checked, multiple, disabled, onSelect, children }: ItemProps) {
  const role = checked === undefined ? "menuitem" : multiple ? "menuitemcheckbox" : "menuitemradio";
  return (
    <button type="button" role={role} aria-checked={checked} tabIndex={-1} disabled={disabled} onClick={onSelect}>
      {Icon && <Icon />}
      <span className="grow">{children}</span>
    </button>
  );
}
