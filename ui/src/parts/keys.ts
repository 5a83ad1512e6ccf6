import type { KeyboardEvent } from "react";

/** WebKit ends a composition before the key that ended it, which then has only this code. */
const COMPOSITION_KEY = 229;

/** Whether an input method is using this key, so that it means nothing to Sluice. */
export function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  return nativeEvent.isComposing || nativeEvent.keyCode === COMPOSITION_KEY;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
