import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { Segment } from "./Segments.tsx";
import "./Field.css";

interface SelectProps<Value> {
  label: string;
  options: Segment<Value>[];
  value: Value;
  onChange: (value: Value) => void;
}

/** One choice among too many to keep in sight. */
export function Select<Value extends string>(props: SelectProps<Value>): ReactNode {
  const { label, options, value, onChange } = props;
  return (
    <span className="field select">
      <select
        aria-label={label}
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {revealOnOneLine(option.label)}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}
