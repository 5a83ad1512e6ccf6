const apple = navigator.userAgent.includes("Mac");

export const keys = {
  runAll: apple ? "⌘↩" : "Ctrl+Enter",
  runSelection: apple ? "⇧⌘↩" : "Ctrl+Shift+Enter",
  chat: apple ? "⌃⌥A" : "Ctrl+Alt+A",
};

export const number = (value: number) => value.toLocaleString("en");

export const count = (value: number, noun: string) =>
  `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
