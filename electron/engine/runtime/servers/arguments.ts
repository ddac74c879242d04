import type { Server } from "../../trust/approved.ts";
import { chosenValue, optionsOf } from "../../trust/settings.ts";
import type { Fill } from "./placeholders.ts";

/** Where a format says so, an argument that stands for a list becomes one argument for each item. */
export function filledArguments(server: Server, args: string[], fill: Fill): string[] {
  const { sealed, contribution } = server;
  return args.flatMap((word) => {
    const placeholder = contribution.placeholders?.[word];
    const name = placeholder?.type === "credential" ? placeholder.name : undefined;
    const key = contribution.credentials.find((field) => field.name === name)?.option;
    const option = optionsOf(sealed.content).find((each) => each.key === key);
    return option?.spreads
      ? [chosenValue(sealed, key) ?? option.default ?? []].flat().map(String)
      : fill(word);
  });
}
