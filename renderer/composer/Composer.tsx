import { Check, ChevronDown, ChevronUp, Copy, SquarePen } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useRef } from "react";
import type { Installed } from "../../shared/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { KeyHint } from "../ui/KeyHint.tsx";
import { useCopy } from "../ui/use-copy.ts";
import { clearComposer, setComposerText, toggleComposer, useComposer } from "./composer-store.ts";
import "./Composer.css";

// It brings the search library, which nothing needs before a task is typed.
const Suggestions = lazy(async () => ({
  default: (await import("./Suggestions.tsx")).Suggestions,
}));

function DraftBox({ text }: { text: string }): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);

  useEffect(() => {
    box.current?.focus();
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
  }, []);

  // Text that arrives while the user is elsewhere was appended: bring it into view.
  useEffect(() => {
    if (text !== "" && document.activeElement !== box.current) {
      box.current?.scrollTo({ top: box.current.scrollHeight });
    }
  }, [text]);

  return (
    <textarea
      ref={box}
      aria-label="Draft"
      placeholder="Write a task to see skills that fit it, or add a command from an enabled plugin. Then copy it to your agent."
      spellCheck={false}
      value={text}
      onChange={(event) => setComposerText(event.target.value)}
    />
  );
}

function DraftActions({ text, cleared }: { text: string; cleared?: string }): ReactNode {
  const { copied, copy } = useCopy(text);
  const canUndo = cleared !== undefined;
  return (
    <>
      <Button
        variant="quiet"
        size="small"
        disabled={text === "" && !canUndo}
        onClick={canUndo ? () => setComposerText(cleared) : clearComposer}
      >
        {canUndo ? "Undo clear" : "Clear"}
      </Button>
      <Button size="small" icon={copied ? Check : Copy} disabled={text === ""} onClick={copy}>
        {copied ? "Copied" : "Copy"}
      </Button>
    </>
  );
}

export function Composer({ installed }: { installed: Installed[] }): ReactNode {
  const { dock, text, cleared } = useComposer();
  const isOpen = dock === "open";
  return (
    <section className="composer" aria-label="Composer">
      <div className="composer-bar">
        <button
          type="button"
          className="composer-toggle"
          aria-expanded={isOpen}
          onClick={toggleComposer}
        >
          <SquarePen />
          Composer
          <KeyHint shortcut={{ key: "J" }} />
          {isOpen ? <ChevronDown /> : <ChevronUp />}
        </button>
        <span className="composer-note faint truncate">
          {isOpen ? "A draft only. Nothing is sent from here." : text.slice(0, 200)}
        </span>
        {isOpen && text !== "" && (
          <Suspense>
            <Suggestions text={text} installed={installed} />
          </Suspense>
        )}
        {isOpen && <DraftActions text={text} cleared={cleared} />}
      </div>
      {isOpen && <DraftBox text={text} />}
    </section>
  );
}
