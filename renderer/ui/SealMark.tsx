import type { ReactNode } from "react";

const SCALLOP_ANGLES = Array.from({ length: 12 }, (_, index) => index * 30);

/** The logo: a plug pressed into a wax seal. */
export function SealMark({ size }: { size: number }): ReactNode {
  return (
    <svg width={size} height={size} viewBox="-16 -16 32 32" aria-hidden="true">
      <g fill="var(--accent)">
        <circle r="13" />
        {SCALLOP_ANGLES.map((angle) => (
          <circle key={angle} cy="-11.8" r="4" transform={`rotate(${angle})`} />
        ))}
      </g>
      <g stroke="var(--on-accent)" strokeLinecap="round" strokeLinejoin="round">
        <circle r="11" fill="none" strokeOpacity="0.35" strokeWidth="0.8" />
        <path d="M-2.2-6.4v3.6M2.2-6.4v3.6M0 3v3.8" strokeWidth="1.7" />
        <path d="M-4.3-2.4h8.6v1.6a4.3 4.3 0 0 1-8.6 0z" fill="var(--on-accent)" />
      </g>
    </svg>
  );
}
