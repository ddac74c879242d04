import "./ui/fonts.css";
import "./ui/tokens.css";
import "./ui/base.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./shell/App.tsx";
import { connectToMain } from "./shell/connect.ts";

const root = document.getElementById("root");
if (root === null) {
  throw new Error("The page has no root element.");
}

connectToMain();
createRoot(root).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
