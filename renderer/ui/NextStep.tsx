import { Check, Copy } from "lucide-react";
import { type ReactNode, useContext } from "react";
import { type Action, commandOf, type Hint } from "../../shared/hint.ts";
import { useAppStore } from "../state/app-store.ts";
import { buttonFor } from "../state/hint-buttons.ts";
import { useNavigation } from "../state/navigation-store.ts";
import { Button, IconButton } from "./Button.tsx";
import { CloseOverlay } from "./close-overlay.ts";
import { PackageText } from "./PackageText.tsx";
import { useCopy } from "./use-copy.ts";
import "./NextStep.css";

function Sentences({ text }: { text: string }): ReactNode {
  // Splitting on a group leaves what was in backticks at the odd places.
  return text.split(/`([^`]+)`/).map((part, index) => {
    const Tag = index % 2 === 1 ? "code" : "span";
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one text never move
      <Tag key={index}>
        <PackageText text={part} />
      </Tag>
    );
  });
}

/** Lines after the first are something to copy, such as a rule, and stay as they are. */
function Prose({ text }: { text: string }): ReactNode {
  const [first = "", ...toCopy] = text.split("\n");
  return (
    <>
      <Sentences text={first} />
      {toCopy.length > 0 && (
        <code>
          <PackageText layout="exact" text={`\n${toCopy.join("\n")}`} />
        </code>
      )}
    </>
  );
}

function CommandToCopy({ command }: { command: string }): ReactNode {
  const { copied, copy } = useCopy(command);
  return (
    <span className="next-step-command">
      <code>
        <PackageText text={command} />
      </code>
      <IconButton icon={copied ? Check : Copy} label="Copy command" onClick={copy} />
    </span>
  );
}

function Control({ action }: { action: Action }): ReactNode {
  const closeOverlay = useContext(CloseOverlay);
  const state = useAppStore((store) => (store.step === "ready" ? store.state : undefined));
  const button = state && buttonFor(action, state);
  const isThere = useNavigation((navigation) => button?.isShown?.(navigation) ?? false);
  if (button === undefined) {
    const workspace = action.workspace ?? state?.workspace;
    const flags = workspace && (workspace.personal ? ["--global"] : ["-C", workspace.root]);
    return <CommandToCopy command={commandOf(action, flags)} />;
  }
  if (isThere && closeOverlay === undefined) {
    return null;
  }
  function press(): void {
    closeOverlay?.();
    button?.run();
  }
  return (
    <span className="next-step-button">
      <Button size="small" onClick={press}>
        <PackageText text={button.label} />
      </Button>
    </span>
  );
}

/** A hint, with a button for each action, or its command where the window has no place for it. */
export function NextStep({ hint }: { hint: Hint }): ReactNode {
  if (typeof hint === "string") {
    return <Prose text={hint} />;
  }
  return (
    <>
      <Prose text={hint.text} /> <Control action={hint.action} />{" "}
      {hint.rest !== undefined && <NextStep hint={hint.rest} />}
    </>
  );
}
