import { Maximize2, X } from "lucide-react";
import { useEffect, useState } from "react";
import { useLocation } from "wouter";
import { IconButton } from "../ui/Button";
import { carrying, useLastScreen, useOpenLink } from "./beside";
import { Chat } from "./Chat";
import { chatPath, useDocked, useView } from "./view";

/** Below this width the dock covers the screen, as `shell.css` has it. */
const COVERS = "(width < 1100px)";

export default function Dock() {
  const [, navigate] = useLocation();
  const [view, setView] = useView();
  const [, setDocked] = useDocked();
  const [, setLastScreen] = useLastScreen();
  const beside = useOpenLink();
  const [ignored, setIgnored] = useState<string>();
  const open = beside?.title === ignored ? undefined : beside;
  useEffect(() => {
    const uncover = () => {
      if (matchMedia(COVERS).matches) setDocked(false);
    };
    // The router announces each link that is followed, even one to the screen that is there already.
    addEventListener("pushState", uncover);
    return () => removeEventListener("pushState", uncover);
  }, [setDocked]);
  const fill = () => {
    setLastScreen(location.pathname + location.search);
    setDocked(false);
    navigate(chatPath(view.chat, view.tab), { state: carrying(open) });
  };
  const close = () => {
    setDocked(false);
    document.getElementById("research")?.focus();
  };
  return (
    <Chat heading="h2" view={view} onView={setView} open={open} onIgnoreOpen={() => setIgnored(open?.title)}>
      <IconButton icon={Maximize2} label="Fill the screen" className="square dockable" onClick={fill} />
      <IconButton icon={X} label="Close Research" onClick={close} />
    </Chat>
  );
}
