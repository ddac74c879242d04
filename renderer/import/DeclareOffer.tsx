import type { ReactNode } from "react";
import type { Preview } from "../../shared/ipc-results.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";

interface DeclareOfferProps {
  preview: Preview;
  disabled: boolean;
  onDeclare: () => void;
}

export function DeclareOffer({ preview, disabled, onDeclare }: DeclareOfferProps): ReactNode {
  const { entry, review } = preview;
  if (entry === undefined) {
    return null;
  }
  const files = review.origin?.type === "path" ? "leaves its files where they are" : "imports it";
  const declare = (
    <Button disabled={disabled} onClick={onDeclare}>
      Add to settings
    </Button>
  );
  return (
    <Notice tone="info" title="CodeWork settings can declare it" action={declare}>
      <p>
        That adds an entry for{" "}
        <code>
          <PackageText text={entry} />
        </code>{" "}
        and {files}, disabled. The entry sets its order and options.
      </p>
    </Notice>
  );
}
