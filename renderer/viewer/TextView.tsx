import { type ReactNode, useCallback } from "react";
import { CodeView } from "./CodeView.tsx";
import { linesOf, type Target } from "./code-pages.ts";

interface TextViewProps {
  label: string;
  path?: string;
  text: string;
  target?: Target;
}

export function TextView({ text, ...view }: TextViewProps): ReactNode {
  const lines = useCallback(() => linesOf(text), [text]);
  return <CodeView {...view} lines={lines} />;
}
