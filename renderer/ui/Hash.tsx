import { Check, Copy } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./Button.tsx";
import { useCopy } from "./use-copy.ts";
import "./Hash.css";

/** A whole hash, because a shortened one cannot be compared safely. */
export function Hash({ value, name }: { value: string; name: string }): ReactNode {
  const { copied, copy } = useCopy(value);
  return (
    <span className="hash">
      <code>{value}</code>
      <IconButton icon={copied ? Check : Copy} label={`Copy ${name}`} onClick={copy} />
      <span className="visually-hidden" aria-live="polite">
        {copied && "Copied"}
      </span>
    </span>
  );
}
