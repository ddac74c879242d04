import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { dismissToast, type Toast, useToasts } from "../state/toast-store.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { CloseOverlay } from "../ui/close-overlay.ts";
import { NextStep } from "../ui/NextStep.tsx";
import { TONE_ICONS } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import "./Toasts.css";

const NEWS_MS = 5000;
const OFFER_MS = 15_000;

function ToastCard({ toast }: { toast: Toast }): ReactNode {
  const { id, tone, message, hint, action, link } = toast;
  const card = useRef<HTMLDivElement>(null);
  const Icon = TONE_ICONS[tone];

  // A failure stays until it is dismissed, and any toast stays while it is in use.
  useEffect(() => {
    function expire(): void {
      const isFailure = tone === "danger" || tone === "warning";
      if (!isFailure && !card.current?.matches(":hover, :focus-within")) {
        dismissToast(id);
      }
    }
    const timer = setInterval(expire, action || link ? OFFER_MS : NEWS_MS);
    return (): void => clearInterval(timer);
  }, [id, tone, action, link]);

  function act(): void {
    dismissToast(id);
    (action ?? link)?.run();
  }

  return (
    <div
      ref={card}
      className="toast"
      data-tone={tone}
      role={tone === "danger" ? "alert" : "status"}
    >
      <Icon />
      <div className="toast-text">
        <PackageText text={message} />
        {hint && (
          <p className="faint">
            <CloseOverlay value={() => dismissToast(id)}>
              <NextStep hint={hint} />
            </CloseOverlay>
          </p>
        )}
        {link && (
          <p>
            <button type="button" className="link" onClick={act}>
              <PackageText text={link.label} />
            </button>
          </p>
        )}
        {action && (
          <div className="toast-action">
            <Button size="small" onClick={act}>
              {action.label}
            </Button>
          </div>
        )}
      </div>
      <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(id)} />
    </div>
  );
}

export function Toasts(): ReactNode {
  const toasts = useToasts((store) => store.toasts);
  return (
    <section className="toasts" aria-label="Notifications" aria-live="polite">
      {toasts.map((toast) => (
        <ToastCard key={toast.id} toast={toast} />
      ))}
    </section>
  );
}
