import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import "./Card.css";
import "./Disclosure.css";

interface DisclosureProps {
  header: ReactNode;
  startsOpen: boolean;
  children: ReactNode;
}

/** A card whose content is in the page only while it is open. */
export function Disclosure({ header, startsOpen, children }: DisclosureProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <div className="disclosure card">
      <button
        type="button"
        className="disclosure-header card-row"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        {isOpen ? <ChevronDown /> : <ChevronRight />}
        {header}
      </button>
      {isOpen && children}
    </div>
  );
}
