import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import "./Loading.css";

export function Loading({ children }: { children: string }): ReactNode {
  return (
    <p className="loading" role="status">
      <LoaderCircle />
      {children}
    </p>
  );
}
