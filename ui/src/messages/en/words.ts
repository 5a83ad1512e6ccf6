export const number = (value: number) => value.toLocaleString("en");

export const count = (value: number, noun: string) =>
  `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
