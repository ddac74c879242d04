import { type ReactNode, useCallback } from "react";
import { CodeView } from "./CodeView.tsx";
import { linesOf } from "./code-pages.ts";

interface TextViewProps {
  label: string;
  text: string;
  targetLine?: number;
}

export function TextView({ label, text, targetLine }: TextViewProps): ReactNode {
  const lines = useCallback(() => linesOf(text), [text]);
  return <CodeView label={label} lines={lines} targetLine={targetLine} />;
}
