import "../styles/formatted.css";
import { type MarkdownToJSX, compiler } from "markdown-to-jsx/react";
import { Square, SquareCheck } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { isWebAddress } from "../lib/format";
import { Address } from "../ui/Address";

interface Parent {
  children?: ReactNode;
}

/** It has no id, which could be that of something else on the screen. */
const heading =
  (Tag: "h3" | "h4" | "h5" | "h6") =>
  ({ children }: Parent) => <Tag>{children}</Tag>;

function Anchor({ href = "", children }: Parent & { href?: string }) {
  return isWebAddress(href) ? <Address url={href}>{children}</Address> : children;
}

/** Loading a picture would tell its server who reads the note, so it is only linked to. */
function Picture({ src, alt }: { src?: string; alt?: string }) {
  return <Anchor href={src}>{alt ? `Image: ${alt}` : "Image"}</Anchor>;
}

function Tick({ checked }: { checked?: boolean }) {
  const Icon = checked ? SquareCheck : Square;
  return (
    <span role="img" aria-label={checked ? "Done" : "Not done"}>
      <Icon />
    </span>
  );
}

function Table({ children }: Parent) {
  return (
    <div className="table" role="group" aria-label="Table" tabIndex={0}>
      <table>{children}</table>
    </div>
  );
}

const OPTIONS: MarkdownToJSX.Options = {
  // A model may have written the text, so HTML in it stays text.
  disableParsingRawHTML: true,
  disableFrontmatter: true,
  enforceAtxHeadings: true,
  breaks: true,
  forceBlock: true,
  wrapper: null,
  overrides: {
    a: Anchor,
    img: Picture,
    input: Tick,
    table: Table,
    // The note's own title is of the second level.
    h1: heading("h3"),
    h2: heading("h3"),
    h3: heading("h4"),
    h4: heading("h5"),
    h5: heading("h6"),
    h6: heading("h6"),
  },
};

export function Markdown({ text }: { text: string }) {
  const content = useMemo(() => compiler(text, OPTIONS), [text]);
  return (
    <div className="formatted serif" dir="auto">
      {content}
    </div>
  );
}
