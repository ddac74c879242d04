import { type ReactNode, useId } from "react";
import "./Card.css";
import "./Section.css";

interface SectionProps {
  title: string;
  note?: string;
  /** One below the nearest heading around it. */
  heading?: "h2" | "h3" | "h4";
  /** A page may have several of this title, which as landmarks could not be told apart. */
  repeats?: boolean;
  children: ReactNode;
}

export function Section({
  title,
  note,
  heading: Heading = "h3",
  repeats,
  children,
}: SectionProps): ReactNode {
  const id = useId();
  return (
    <section className="stack" role={repeats ? "group" : undefined} aria-labelledby={id}>
      <div className="section-heading">
        <Heading id={id}>{title}</Heading>
        {note && <p className="faint">{note}</p>}
      </div>
      {children}
    </section>
  );
}
