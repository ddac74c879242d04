import type { ReactNode } from "react";
import "./Card.css";
import "./Facts.css";

export function Facts({ children }: { children: ReactNode }): ReactNode {
  return <dl className="card card-rows">{children}</dl>;
}

export function Fact({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="fact">
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}
