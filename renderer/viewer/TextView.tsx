import { type ReactNode, useCallback } from "react";
import { CodeView } from "./CodeView.tsx";
import { linesOf, type Target } from "./code-pages.ts";

interface TextViewProps {
  label: string;
  text: string;
  target?: Target;
}

export function TextView({ label, text, target }: TextViewProps): ReactNode {
  const lines = useCallback(() => linesOf(text), [text]);
  return <CodeView label={label} lines={lines} target={target} />;
}
