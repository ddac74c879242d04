import { LogIn, LogOut } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { NOT_REVOKED, type SignInStatus } from "../../shared/sign-in.ts";
import { attempt } from "../state/attempt.ts";
import { call } from "../state/bridge.ts";
import { showToast } from "../state/toast-store.ts";
import { useAction } from "../state/use-action.ts";
import { useReply } from "../state/use-reply.ts";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { Section } from "../ui/Section.tsx";
import { noteServerChange, type ServerRef, useServerChanges } from "./use-server-test.ts";

const STATES: Record<SignInStatus["state"], string> = {
  "signed-in": "Signed in",
  "signed-out": "Not signed in. It has not asked you to.",
  missing: "It needs you to sign in.",
  expired: "Your sign-in has expired.",
  "too-narrow": "It asks for more access than your sign-in gave it.",
};

interface SignInSectionProps {
  target: ServerRef;
  canStart: boolean;
  /** Changes when the plugin does, as after a sign-in from a terminal. */
  revision: unknown;
}

async function signOut(target: ServerRef): Promise<void> {
  const outcome = await attempt("signOut", target);
  noteServerChange();
  if (outcome.ok && outcome.value.revoked.length < outcome.value.signedOut.length) {
    showToast({ tone: "success", message: `Signed out. ${NOT_REVOKED}` });
  }
}

export function SignInSection({ target, canStart, revision }: SignInSectionProps): ReactNode {
  const { kind, id } = target.ref;
  const changes = useServerChanges();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a start may find that it has expired
  const request = useCallback(() => call("listSignIns", { kind, id }), [kind, id, changes]);
  const reply = useReply(request, revision);
  const [action, follow] = useAction<unknown>();
  if (reply.step === "failed") {
    return <FailureNotice error={reply.error} />;
  }
  const statuses = reply.step === "ready" ? reply.value : [];
  const state = statuses.find(({ server }) => server === target.server)?.state;
  const isSaved = state !== "signed-out" && state !== "missing";
  if (state === undefined || (!canStart && !isSaved)) {
    return null;
  }
  const isWaiting = action.step === "working";
  const signIn = (): Promise<void> => follow(call("signIn", target)).then(noteServerChange);
  return (
    <Section heading="h4" repeats title="Sign-in" note="Stored encrypted, for every linked agent.">
      <div
        className="server-status card card-row"
        data-tone={state === "signed-in" ? "success" : "neutral"}
      >
        <p className="card-row-main" aria-live="polite">
          {isWaiting ? "Waiting for you in the browser…" : STATES[state]}
        </p>
        {isWaiting && <Button onClick={() => attempt("cancelSignIn", {})}>Cancel</Button>}
        {!isWaiting && canStart && state !== "signed-in" && (
          <Button icon={LogIn} onClick={signIn}>
            Sign in
          </Button>
        )}
        {!isWaiting && isSaved && (
          <Button icon={LogOut} onClick={() => signOut(target)}>
            Sign out
          </Button>
        )}
      </div>
      {action.step === "failed" && <FailureNotice error={action.error} />}
    </Section>
  );
}
