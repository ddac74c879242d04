import { CircleCheck, CircleDashed, KeyRound } from "lucide-react";
import { type ReactNode, type SubmitEvent, useId, useRef } from "react";
import { OPTIONS_OWNER } from "../../shared/extension.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { CredentialStatus } from "../../shared/runtime.ts";
import { call } from "../state/bridge.ts";
import { showToast } from "../state/toast-store.ts";
import { useAction } from "../state/use-action.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { ServerRef } from "./use-server-test.ts";
import "../ui/Field.css";

function SetBadge({ field }: { field: CredentialStatus }): ReactNode {
  if (field.set) {
    return (
      <Badge tone="success" icon={CircleCheck}>
        Set
      </Badge>
    );
  }
  return (
    <Badge tone={field.required ? "warning" : "neutral"} icon={CircleDashed}>
      Not set
    </Badge>
  );
}

interface CredentialFormProps {
  target: ServerRef;
  field: CredentialStatus;
}

export function CredentialForm({ target, field }: CredentialFormProps): ReactNode {
  // Uncontrolled, because React would copy a controlled value into the page's markup.
  const input = useRef<HTMLInputElement>(null);
  const [action, follow] = useAction<null>();
  const inputId = useId();
  const helpId = useId();
  const label = revealOnOneLine(field.label);
  const named = { ...target, field: field.name };
  const isWorking = action.step === "working";

  async function save(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    const outcome = await follow(
      call("setCredential", { ...named, value: input.current?.value ?? "" }),
    );
    if (outcome.ok) {
      form.reset();
      showToast({ tone: "success", message: `Saved ${field.label}.` });
    }
  }

  async function clear(): Promise<void> {
    if ((await follow(call("clearCredential", named))).ok) {
      // The button that had the focus leaves the page.
      input.current?.focus();
      showToast({ tone: "info", message: `Cleared ${field.label}.` });
    }
  }

  return (
    <form className="credential stack" onSubmit={save}>
      <div>
        <div className="card-row">
          <div className="card-row-main cluster">
            <label htmlFor={inputId}>
              <PackageText text={field.label} />
            </label>
            {field.name !== field.label && (
              <code className="faint">
                <PackageText text={field.name} />
              </code>
            )}
          </div>
          <Badge>{field.required ? "Required" : "Optional"}</Badge>
          <SetBadge field={field} />
        </div>
        <p id={helpId} className="soft">
          <PackageText text={field.description} />
          {field.required &&
            !field.set &&
            field.server !== OPTIONS_OWNER &&
            " The server does not start without it."}
        </p>
      </div>
      <div className="card-row">
        <span className="field card-row-main">
          <KeyRound />
          <input
            ref={input}
            id={inputId}
            type="password"
            aria-describedby={helpId}
            placeholder={field.set ? "Paste another value to replace it" : "Paste a value"}
            autoComplete="off"
            required
          />
        </span>
        <Button label={`Save ${label}`} disabled={isWorking}>
          Save
        </Button>
        {field.set && (
          <Button variant="quiet" label={`Clear ${label}`} disabled={isWorking} onClick={clear}>
            Clear
          </Button>
        )}
      </div>
      {action.step === "failed" && <FailureNotice error={action.error} />}
    </form>
  );
}
