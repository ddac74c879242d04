import { type Context, createContext } from "react";

/** Closes the dialog or toast around a button that leads away from it. */
export const CloseOverlay: Context<(() => void) | undefined> = createContext<
  (() => void) | undefined
>(undefined);
