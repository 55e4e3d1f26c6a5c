import { BookOpen, FileText, Library } from "lucide-react";
import type { ReactNode } from "react";
import { Link as Anchor } from "wouter";
import type { Link } from "../api/types";
import { dotted } from "../lib/format";
import { pathInWorkspace, useSession } from "../lib/session";
import { targetPath } from "./paths";

const ICONS = { library: Library, collection: Library, document: FileText, run: BookOpen };

export const keyOf = ({ target, home }: Link) => `${home?.workspace ?? ""} ${targetPath(target)}`;

interface Props {
  link: Link;
  /** The id of the workspace that lists it, if that is not the current one. */
  within?: string;
  children?: ReactNode;
}

/** A document, collection or run as part of a row. Opening one of another workspace goes to that workspace. */
export function LinkRow({ link: { target, title, home }, within, children }: Props) {
  const { workspace, workspaces } = useSession();
  const holder = workspaces.find(({ id }) => id === (home?.workspace ?? within ?? workspace?.id));
  const path = targetPath(target);
  const leaves = holder !== undefined && holder !== workspace && target.kind !== "run";
  const Icon = ICONS[target.kind];
  const kind = { library: "Every collection", collection: "Collection", run: "Run", document: "Document" }[target.kind];
  const name = { className: "row-title small", dir: "auto", children: title };
  return (
    <>
      <Icon className="muted" />
      <div className="grow">
        {holder ? <Anchor href={leaves ? pathInWorkspace(path, holder.id) : path} {...name} /> : <span {...name} />}
        <p className="hint">
          {dotted(
            target.kind === "document" ? `In ${target.collection}` : kind,
            home && `alias from ${holder?.name ?? "another workspace"}`,
            leaves && "opens in that workspace",
          )}
        </p>
        {children}
      </div>
    </>
  );
}
