import { abandonAddServer } from "../add-server/add-server-store.ts";
import { abandonReviews } from "../decide/review-store.ts";
import { abandonScans } from "../discover/discover-store.ts";
import { closeHealth } from "../health/health-store.ts";
import { closeAdoption } from "../inventory/adoption-store.ts";
import { resetLists } from "../state/navigation-store.ts";
import { clearToasts } from "../state/toast-store.ts";
import { forgetChecks } from "../updates/checks-store.ts";

/** Drops what belongs to one workspace: previews, scans, checks, selections and offers to undo. */
export function resetViews(): void {
  abandonReviews();
  abandonAddServer();
  closeAdoption();
  closeHealth();
  abandonScans();
  forgetChecks();
  resetLists();
  clearToasts();
}
