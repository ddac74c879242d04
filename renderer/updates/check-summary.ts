import type { UpdateCheck } from "../../shared/discovery.ts";
import { count } from "../../shared/wording.ts";

/** Says "up to date" only of what was compared with its origin. */
export function summariseChecks(checks: (UpdateCheck | undefined)[]): string {
  function amount(status: UpdateCheck["status"]): number {
    return checks.filter((check) => check?.status === status).length;
  }
  const news = [];
  if (amount("outdated") > 0) {
    news.push(count(amount("outdated"), "update"));
  }
  if (amount("unknown") > 0) {
    news.push(`${amount("unknown")} not checked`);
  }
  if (news.length === 0 && amount("current") > 0) {
    news.push(`${amount("current")} of ${checks.length} up to date`);
  }
  return news.join(", ");
}
