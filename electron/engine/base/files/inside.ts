import { isAbsolute, relative, sep } from "node:path";

/** Absolute, with no empty, `.` or `..` name. */
const PLAIN = /^(?!.*\/\.{0,2}(?:\/|$))\//s;

/** Whether `path` is `folder` or lies below it. Give real paths where links matter. */
export function isInside(folder: string, path: string): boolean {
  // Confining a process asks this thousands of times, and `relative` is slow.
  if (sep === "/" && PLAIN.test(folder) && PLAIN.test(path)) {
    return path === folder || path.startsWith(`${folder}/`);
  }
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}
