import { ArrowUp, Eye, SlidersHorizontal, Square, Telescope } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useAction } from "../lib/action";
import { useStored } from "../lib/stored";
import { announce } from "../lib/toasts";
import { IconButton } from "../ui/Button";
import { Chip } from "../ui/Files";
import { Segments } from "../ui/Form";
import { useChat } from "./context";
import { keep } from "./conversation";
import { OptionFields } from "./OptionFields";
import { DEFAULTS, MODES, type Options, isCustom, requestOf } from "./options";
import { stopAnswer } from "./queries";
import { ResearchDialog } from "./ResearchDialog";
import { send } from "./sending";

export function Composer({ isBusy }: { isBusy: boolean }) {
  const { open, ignoreOpen, begin } = useChat();
  const [text, setText] = useStored("message", "", sessionStorage);
  const [options, setOptions] = useStored<Options>("message-options", DEFAULTS, sessionStorage);
  const [isAdvanced, setAdvanced] = useState(false);
  const [isResearching, setResearching] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    // Arrow keys that arrive at this tab must be able to go on to the next.
    if (document.activeElement?.role !== "tab") box.current?.focus({ preventScroll: true });
  }, []);

  const stop = useAction(async () => keep(await stopAnswer(await begin())));
  const submit = async () => {
    if (isBusy || !text.trim()) return;
    setText("");
    try {
      await send(await begin(), { ...requestOf(options), text: text.trim(), open: open ? [open.target] : [] });
    } catch (error) {
      setText((since) => since || text);
      announce(error as Error);
    }
  };
  return (
    <div className="composer">
      {open && <Chip icon={Eye} name={open.title} onRemove={ignoreOpen} />}
      <textarea
        ref={box}
        aria-label="Message"
        placeholder="Ask your sources"
        dir="auto"
        rows={1}
        maxLength={20_000}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          void submit();
        }}
      />
      {isAdvanced && <OptionFields options={options} onChange={setOptions} />}
      <div className="row">
        <Segments
          label="Mode"
          choices={
            (isCustom(options) ? { ...MODES, custom: "Custom" } : MODES) as Record<Options["mode"] | "custom", string>
          }
          value={isCustom(options) ? "custom" : options.mode}
          onChange={(mode) => (mode === "custom" ? setAdvanced(true) : setOptions({ ...options, mode, knobs: {} }))}
        />
        <div className="composer-actions">
          <IconButton
            icon={SlidersHorizontal}
            label="Advanced"
            aria-expanded={isAdvanced}
            data-set={Boolean(options.agent || options.effort) || undefined}
            onClick={() => setAdvanced(!isAdvanced)}
          />
          <IconButton icon={Telescope} label="Start research" onClick={() => setResearching(true)} />
          {isBusy ? (
            <IconButton kind="plain" icon={Square} label="Stop" busy={stop.isPending} onClick={() => stop.mutate()} />
          ) : (
            <IconButton kind="primary" icon={ArrowUp} label="Send" onClick={() => void submit()} />
          )}
        </div>
      </div>
      {isResearching && (
        <ResearchDialog message={text} agent={options.agent || null} onClose={() => setResearching(false)} />
      )}
    </div>
  );
}
