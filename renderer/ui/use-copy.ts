import { useEffect, useState } from "react";
import { attempt } from "../state/attempt.ts";

const CONFIRMATION_MS = 1600;

interface Copier {
  copied: boolean;
  copy: () => Promise<void>;
}

export function useCopy(text: string): Copier {
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), CONFIRMATION_MS) : undefined;
    return (): void => clearTimeout(timer);
  }, [copied]);

  async function copy(): Promise<void> {
    const outcome = await attempt("copyText", { text });
    setCopied(outcome.ok);
  }

  return { copied, copy };
}
