import { ChevronDown, LogOut, Menu as MenuIcon, MessageSquareQuote, Search, Settings, Settings2 } from "lucide-react";
import { useEffect, useState } from "react";
import { Link, useLocation } from "wouter";
import { isChatPath, useDocked } from "../chat/view";
import { useAction } from "../lib/action";
import { useSession } from "../lib/session";
import { keysOf } from "../lib/vocabulary";
import { Button } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { InboxLink } from "./InboxLink";
import { Jobs } from "./Jobs";
import { Palette } from "./Palette";
import { MAIN_PLACES, MORE_PLACES, PLACES } from "./places";
import { deleteSession } from "./queries";
import { THEMES, useTheme } from "./theme";

export function TopBar() {
  const [location, navigate] = useLocation();
  const [isSearching, setSearching] = useState(false);
  const [isDocked, setDocked] = useDocked();
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "k") return;
      event.preventDefault();
      setSearching((was) => !was);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  const here = location === "/choose" ? "/" : `/${location.split("/")[1] ?? ""}`;
  const itemsOf = (places: typeof PLACES) =>
    places.map(({ path, name, icon }) => (
      <MenuItem key={path} icon={icon} onSelect={() => navigate(path)}>
        {name}
      </MenuItem>
    ));
  return (
    <header className="top-bar">
      <Menu label="Go to" icon={MenuIcon} className="narrow-only">
        {itemsOf(PLACES)}
      </Menu>
      <Link href="/" className="brand">
        <img src="/icon.svg" alt="" width={22} height={22} />
        <span>ResearchX</span>
      </Link>
      <nav aria-label="Main" className="wide-only">
        {MAIN_PLACES.map(({ path, name }) => (
          <Link key={path} href={path} aria-current={path === here ? "page" : undefined}>
            {name}
          </Link>
        ))}
        <Menu
          label="More screens"
          data-current={MORE_PLACES.some(({ path }) => path === here) || undefined}
          content={
            <>
              More <ChevronDown />
            </>
          }
        >
          {itemsOf(MORE_PLACES)}
        </Menu>
      </nav>
      <span className="grow" />
      <Jobs />
      <Button kind="quiet" icon={Search} aria-label="Search" onClick={() => setSearching(true)}>
        <span className="widest-only">Search</span>
        <kbd className="widest-only">{navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K"}</kbd>
      </Button>
      <InboxLink />
      {!isChatPath(location) && (
        <Button
          id="research"
          kind="quiet"
          icon={MessageSquareQuote}
          aria-label="Research"
          aria-pressed={isDocked}
          onClick={() => setDocked(!isDocked)}
        >
          <span className="widest-only">Research</span>
        </Button>
      )}
      <AccountMenu />
      {isSearching && <Palette onClose={() => setSearching(false)} />}
    </header>
  );
}

function AccountMenu() {
  const [, navigate] = useLocation();
  const { user, is_local, workspace, workspaces, switchTo } = useSession();
  const [theme, setTheme] = useTheme();
  const logOut = useAction(async () => {
    await deleteSession();
    sessionStorage.clear();
    location.assign("/login");
  });
  const hasSeveral = workspaces.length > 1;
  return (
    <Menu
      label="Settings and account"
      icon={Settings2}
      content={hasSeveral && <span className="widest-only clip">{workspace?.name}</span>}
    >
      <MenuItem icon={Settings} onSelect={() => navigate("/settings")}>
        Settings
      </MenuItem>
      <hr />
      {keysOf(THEMES).map((choice) => (
        <MenuItem key={choice} checked={choice === theme} onSelect={() => setTheme(choice)}>
          {THEMES[choice]}
        </MenuItem>
      ))}
      {hasSeveral && <hr />}
      {hasSeveral &&
        workspaces.map(({ id, name }) => (
          <MenuItem key={id} checked={id === workspace?.id} onSelect={() => switchTo(id)}>
            {name}
          </MenuItem>
        ))}
      {!is_local && (
        <>
          <hr />
          <MenuItem icon={LogOut} onSelect={logOut.mutate}>
            Log out {user.name}
          </MenuItem>
        </>
      )}
    </Menu>
  );
}
