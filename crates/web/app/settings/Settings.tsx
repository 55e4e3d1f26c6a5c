import "./settings.css";
import type { ComponentType } from "react";
import { Link, Redirect } from "wouter";
import { useSession } from "../lib/session";
import { Page } from "../ui/Page";
import { Account } from "./Account";
import { AuditLog } from "./AuditLog";
import { Everything } from "./Everything";
import { Members } from "./Members";
import { Memory } from "./Memory";
import { Models } from "./Models";
import { Overview } from "./Overview";
import { Search } from "./Search";
import { Secrets } from "./Secrets";
import { SingleSignOn } from "./SingleSignOn";
import { Storage } from "./Storage";
import { Tokens } from "./Tokens";
import { Tools } from "./Tools";
import { Trash } from "./Trash";
import { Uploads } from "./Uploads";
import { Users } from "./Users";
import { Webhooks } from "./Webhooks";

const TABS: { id: string; name: string; Content: ComponentType; isForAdmins?: true }[] = [
  { id: "", name: "Overview", Content: Overview },
  { id: "models", name: "Models", Content: Models, isForAdmins: true },
  { id: "search", name: "Search", Content: Search, isForAdmins: true },
  { id: "tools", name: "Tools", Content: Tools },
  { id: "webhooks", name: "Webhooks", Content: Webhooks, isForAdmins: true },
  { id: "storage", name: "Storage", Content: Storage, isForAdmins: true },
  { id: "memory", name: "Memory", Content: Memory },
  { id: "secrets", name: "Secrets", Content: Secrets, isForAdmins: true },
  { id: "account", name: "Your account", Content: Account },
  { id: "members", name: "Workspace", Content: Members },
  { id: "users", name: "Users", Content: Users, isForAdmins: true },
  { id: "sign-on", name: "Single sign-on", Content: SingleSignOn, isForAdmins: true },
  { id: "tokens", name: "Tokens", Content: Tokens },
  { id: "uploads", name: "Uploads", Content: Uploads },
  { id: "trash", name: "Trash", Content: Trash },
  { id: "log", name: "Audit log", Content: AuditLog },
  { id: "all", name: "All settings", Content: Everything, isForAdmins: true },
];

const reveal = (link: HTMLElement | null) => link?.scrollIntoView({ block: "nearest", inline: "center" });

export default function Settings({ tab = "" }: { tab?: string }) {
  const { user } = useSession();
  const tabs = TABS.filter(({ isForAdmins }) => user.is_admin || !isForAdmins);
  const current = tabs.find(({ id }) => id === tab);
  if (!current) return <Redirect to="/settings" replace />;
  return (
    <Page wide title="Settings">
      <div className="settings">
        <nav aria-label="Settings">
          {tabs.map(({ id, name }) => (
            <Link
              key={id}
              href={id ? `/settings/${id}` : "/settings"}
              ref={id === tab ? reveal : undefined}
              aria-current={id === tab ? "page" : undefined}
            >
              {name}
            </Link>
          ))}
        </nav>
        <div className="settings-body">
          <current.Content />
        </div>
      </div>
    </Page>
  );
}
