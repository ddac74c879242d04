import {
  changeLine,
  packageLine,
  type Sealing,
  SHORT_LIST,
  sealingLines,
} from "../../../shared/packages.ts";
import { partName } from "../../../shared/part-names.ts";
import type { Boundary } from "../../../shared/review.ts";
import { advice } from "./hints.ts";
import { indented, section } from "./layout.ts";
import { type Line, styled } from "./terminal.ts";

export function packageLines(sealing: Sealing | undefined): Line[] {
  if (sealing === undefined) {
    return [];
  }
  const said = sealingLines(sealing).map(({ text, isWarning }) =>
    isWarning ? styled("yellow", text) : text,
  );
  if (sealing.state !== "sealed") {
    return sealing.state === "unavailable" ? [...said, advice(sealing.error.hint)] : said;
  }
  const { changes = [], tree } = sealing;
  const { length } = tree.packages;
  return [
    ...(changes.length > 0 ? ["Changed packages:"] : []),
    ...indented(changes.map((change) => styled("yellow", changeLine(change)))),
    ...said,
    ...(length > SHORT_LIST
      ? [styled("dim", `To list all ${length}, add --packages to a review.`)]
      : ["Packages:", ...indented(tree.packages.map((each) => packageLine(each)))]),
  ];
}

export function allPackageLines(boundaries: Boundary[]): Line[] {
  return boundaries.flatMap(({ id, sealing }) => {
    const packages = sealing?.state === "sealed" ? sealing.tree.packages : [];
    return section(
      `Packages of the ${partName(id)}`,
      packages.map((each) => packageLine(each)),
    );
  });
}
