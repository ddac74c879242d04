import { changeLine, packageLine, type Sealing, sealingLines } from "../../../shared/packages.ts";
import { advice } from "./hints.ts";
import { indented } from "./layout.ts";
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
  return [
    ...said,
    "Packages:",
    ...indented(tree.packages.map((each) => packageLine(each))),
    ...(changes.length > 0 ? ["Changed packages:"] : []),
    ...indented(changes.map((change) => styled("yellow", changeLine(change)))),
  ];
}
