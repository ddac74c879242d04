import { type DialogText, MAX_LINE_LENGTH, MAX_NAME_LENGTH, oneLine } from "./dialog-text.ts";
import type { KeyQuestion, PackageSigningQuestion } from "./session/question.ts";

export function keyText({ path }: KeyQuestion): DialogText {
  const paragraphs = [
    "Signing needs a key of your own, and you have none yet. This signs nothing.",
    `The private key is saved unencrypted. Back it up, and never share it:\n${oneLine(path, MAX_LINE_LENGTH)}`,
  ];
  return {
    type: "question",
    message: "Make a signing key?",
    detail: paragraphs.join("\n\n"),
    yes: "Make key",
  };
}

export function packageSigningText(question: PackageSigningQuestion): DialogText {
  const { folder, publisher, fingerprint } = question;
  const paragraphs = [
    `The signature goes into its manifest, and covers every file in:\n${oneLine(folder, MAX_LINE_LENGTH)}`,
    ...(publisher ? [`Its publisher becomes “${oneLine(publisher, MAX_NAME_LENGTH)}”.`] : []),
    `Your key:\n${fingerprint}`,
  ];
  return {
    type: "question",
    message: "Sign this plugin?",
    detail: paragraphs.join("\n\n"),
    yes: "Sign",
  };
}
