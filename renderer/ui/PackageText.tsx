import { memo, type ReactNode } from "react";
import { textSegments } from "./text-segments.ts";
import "./PackageText.css";

interface PackageTextProps {
  text: string;
  /** `prose` keeps line breaks. `exact` keeps every space too, and marks a carriage return. */
  layout?: "inline" | "prose" | "exact";
}

/** The one way that text from a package reaches the page: as text, with nothing hidden. */
export const PackageText = memo(function PackageText(props: PackageTextProps): ReactNode {
  const { text, layout = "inline" } = props;
  const segments = textSegments(layout === "exact" ? text : text.replaceAll("\r\n", "\n"));
  return (
    <span className="package-text" data-layout={layout}>
      {segments.map((segment) =>
        segment.hidden ? (
          <mark key={segment.start} className="hidden-characters" title="Hidden characters">
            {segment.text}
          </mark>
        ) : (
          segment.text
        ),
      )}
    </span>
  );
});
