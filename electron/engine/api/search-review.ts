import { filesByRole } from "../../../shared/file-order.ts";
import type { PackageSearch } from "../../../shared/package-search.ts";
import { searchFiles } from "../review/search.ts";
import type { OpenReview } from "../trust/review.ts";

/** The matches are bounded, so the files that matter most are searched first. */
export function searchReviewed({ current, review }: OpenReview, query: string): PackageSearch {
  const { snapshot } = current;
  const files = filesByRole(review.files).flatMap(({ path }) => snapshot.files.get(path) ?? []);
  return searchFiles(files, query);
}
