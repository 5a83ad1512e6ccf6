import type { PointerEvent } from "react";

/** Follows a pressed pointer until it lifts, giving its distance from where it began. */
export function drag(start: PointerEvent<HTMLElement>, onMove: (x: number, y: number) => void) {
  const handle = start.currentTarget;
  start.preventDefault();
  start.stopPropagation();
  handle.setPointerCapture(start.pointerId);
  handle.onpointermove = (move) =>
    onMove(move.clientX - start.clientX, move.clientY - start.clientY);
  handle.onlostpointercapture = () => {
    handle.onpointermove = null;
  };
}
