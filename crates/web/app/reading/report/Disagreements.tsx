import { useRoom } from "../room";
import { Marker } from "./Marker";

export function Disagreements() {
  return useRoom().run.disagreements.map(({ first, second, reason }, index) => (
    <figure key={index} className="disagreement">
      {[first, second].map((citation, side) => (
        <blockquote key={side} dir="auto">
          {citation.quote}
          <Marker citations={[citation]} />
        </blockquote>
      ))}
      <figcaption className="hint">{reason}</figcaption>
    </figure>
  ));
}
