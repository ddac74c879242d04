import { isAbsolute, relative, sep } from "node:path";

/** Whether `path` is `folder` or lies below it. Give real paths where links matter. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}
