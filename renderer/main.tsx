import "./ui/fonts.css";
import "./ui/tokens.css";
import "./ui/base.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./shell/App.tsx";
import { connectToMain } from "./shell/connect.ts";

const PATIENCE_MS = 100;

const root = document.getElementById("root");
if (root === null) {
  throw new Error("The page has no root element.");
}

// Both usually come at once. Drawing a spinner, or in a stand-in font, would only hold them up.
const ready = Promise.allSettled([connectToMain(), document.fonts.load("1em Inter")]);
const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));

void Promise.race([ready, patience]).then(() => {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
});
