import { differences } from "./words";

/** A text with the words marked that `other` lacks. */
export function Reworded({ text, other }: { text: string; other: string }) {
  return differences(text, other)[0].map(({ text, isShared }, index) =>
    isShared ? text : <mark key={index}>{text}</mark>,
  );
}
