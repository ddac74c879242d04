import type { ReactNode } from "react";
import { PackageText } from "../ui/PackageText.tsx";

interface ResultRowProps {
  name: string;
  badges: ReactNode;
  facts: (string | null | undefined)[];
  description: string | null | undefined;
  /** Its buttons. */
  children: ReactNode;
}

/** One result of a search, in a stranger's words. */
export function ResultRow({
  name,
  badges,
  facts,
  description,
  children,
}: ResultRowProps): ReactNode {
  return (
    <li className="card-row">
      <div className="card-row-main">
        <div className="cluster">
          <strong>
            <PackageText text={name} />
          </strong>
          {badges}
          <span className="faint">
            <PackageText text={facts.filter(Boolean).join(" · ")} />
          </span>
        </div>
        {description && (
          <p className="soft">
            <PackageText text={description} />
          </p>
        )}
      </div>
      {children}
    </li>
  );
}
