import { X } from "lucide-react";
import { type ReactNode, type SyntheticEvent, useId, useLayoutEffect, useRef } from "react";
import type { Failure } from "../../shared/failure.ts";
import { IconButton } from "./Button.tsx";
import { CloseOverlay } from "./close-overlay.ts";
import { FailureNotice } from "./FailureNotice.tsx";
import "./Modal.css";

interface ModalProps {
  title: string;
  size: "small" | "large";
  onClose: () => void;
  children: ReactNode;
}

export function Modal({ title, size, onClose, children }: ModalProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  // Closing it while it is still in the page returns the focus to where it was.
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return (): void => dialog?.close();
  }, []);

  function cancel(event: SyntheticEvent): void {
    event.preventDefault();
    onClose();
  }

  return (
    <dialog
      ref={ref}
      className="modal"
      data-size={size}
      aria-labelledby={titleId}
      onCancel={cancel}
    >
      <div className="modal-header">
        <h2 id={titleId}>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      <CloseOverlay value={onClose}>{children}</CloseOverlay>
    </dialog>
  );
}

/** Goes just above a dialog's action bar. */
export function ModalFailure({ error }: { error: Failure }): ReactNode {
  return (
    <div className="modal-failure">
      <FailureNotice error={error} />
    </div>
  );
}
