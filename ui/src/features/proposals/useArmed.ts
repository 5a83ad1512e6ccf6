import { useEffect, useState } from "react";

const QUIET_MS = 700;
const INPUTS = ["keydown", "pointerdown"] as const;

/**
 * False until keyboard and mouse have been still for a moment, and again when the window is
 * brought forward. Input before that was meant for something else.
 */
export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function wait() {
      setArmed(false);
      clearTimeout(timer);
      timer = setTimeout(() => {
        timer = undefined;
        setArmed(true);
      }, QUIET_MS);
    }
    const waitLonger = () => timer !== undefined && wait();
    const listening = new AbortController();
    const { signal } = listening;
    for (const input of INPUTS) addEventListener(input, waitLonger, { capture: true, signal });
    addEventListener("focus", wait, { signal });
    wait();
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, []);
  return armed;
}
