import { RadioGroup } from "radix-ui";
import type { ReactNode } from "react";
import "./Segments.css";

export interface Segment<Value> {
  value: Value;
  label: string;
}

interface SegmentsProps<Value> {
  label: string;
  segments: Segment<Value>[];
  value: Value;
  onChange: (value: Value) => void;
}

/** One choice among a few, all in sight. */
export function Segments<Value extends string>(props: SegmentsProps<Value>): ReactNode {
  const { label, segments, value, onChange } = props;
  return (
    <RadioGroup.Root
      className="segments"
      aria-label={label}
      value={value}
      onValueChange={(chosen) => onChange(chosen as Value)}
    >
      {segments.map((segment) => (
        <RadioGroup.Item key={segment.value} value={segment.value}>
          {segment.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
