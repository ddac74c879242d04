import { Search } from "lucide-react";
import type { ReactNode } from "react";
import "../ui/Field.css";

interface QueryFieldProps {
  label: string;
  placeholder: string;
  maxLength: number;
  value: string;
  onChange(value: string): void;
}

/** What to look for on the network. Unlike a filter, it waits for its form to be sent. */
export function QueryField({ label, onChange, ...input }: QueryFieldProps): ReactNode {
  return (
    <label className="field">
      <Search />
      <input
        type="search"
        aria-label={label}
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...input}
      />
    </label>
  );
}
