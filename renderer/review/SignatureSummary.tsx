import { BadgeCheck, CircleDashed, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Review } from "../../shared/review.ts";
import { Badge } from "../ui/Badge.tsx";

export function SignatureSummary({ review }: { review: Review }): ReactNode {
  const { signature, publisherTrusted } = review;
  if (signature.status === "unsigned") {
    return "Unsigned. Nothing shows who wrote it.";
  }
  if (signature.status === "invalid") {
    return (
      <Badge tone="danger" icon={OctagonAlert}>
        Invalid
      </Badge>
    );
  }
  return (
    <span className="cluster">
      {signature.covers === "all-files" ? (
        <Badge tone="success" icon={BadgeCheck}>
          Valid, covers all files
        </Badge>
      ) : (
        <Badge tone="warning" icon={TriangleAlert}>
          Valid, covers the manifest only
        </Badge>
      )}
      {publisherTrusted ? (
        <Badge tone="success" icon={BadgeCheck}>
          Key trusted
        </Badge>
      ) : (
        <Badge icon={CircleDashed}>Key not trusted</Badge>
      )}
    </span>
  );
}
