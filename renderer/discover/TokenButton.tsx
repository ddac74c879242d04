import { KeyRound } from "lucide-react";
import { type ReactNode, type SubmitEvent, useEffect, useRef, useState } from "react";
import type { Failure } from "../../shared/failure.ts";
import { call } from "../state/bridge.ts";
import { showTokenDialog, useNavigation } from "../state/navigation-store.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { Modal } from "../ui/Modal.tsx";
import "../ui/Field.css";

function TokenDialog({ isSet, onClose }: { isSet: boolean; onClose: () => void }): ReactNode {
  // Uncontrolled, because React would copy a controlled value into the page's markup.
  const input = useRef<HTMLInputElement>(null);
  const [error, setError] = useState<Failure>();
  useEffect(() => input.current?.focus(), []);

  async function setToken(token: string | null): Promise<void> {
    const outcome = await call("setGitHubToken", { token });
    if (outcome.ok) {
      onClose();
    } else {
      setError(outcome.error);
    }
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void setToken(input.current?.value.trim() || null);
  }

  return (
    <Modal title="GitHub token" size="small" onClose={onClose}>
      <form onSubmit={submit}>
        <div className="panel-padding stack">
          <p className="soft">
            Optional. Without one, GitHub allows 60 requests an hour. It is sent only to GitHub's
            API, and kept in memory until you quit.
          </p>
          <label className="field">
            <KeyRound />
            <input
              ref={input}
              type="password"
              aria-label="Token"
              placeholder={isSet ? "Paste another token" : "Paste a token"}
              maxLength={1000}
              required
            />
          </label>
          {error && <FailureNotice error={error} />}
        </div>
        <ActionBar summary={isSet ? "A token is set." : "No token is set."}>
          <Button onClick={onClose}>Cancel</Button>
          {isSet && <Button onClick={() => setToken(null)}>Forget token</Button>}
          <Button variant="primary">Use token</Button>
        </ActionBar>
      </form>
    </Modal>
  );
}

export function TokenButton({ isSet }: { isSet: boolean }): ReactNode {
  const isOpen = useNavigation(({ asksForToken }) => asksForToken);
  const close = (): void => useNavigation.setState({ asksForToken: false });
  return (
    <>
      <Button variant="quiet" size="small" icon={KeyRound} onClick={showTokenDialog}>
        Token: {isSet ? "set" : "not set"}
      </Button>
      {isOpen && <TokenDialog isSet={isSet} onClose={close} />}
    </>
  );
}
