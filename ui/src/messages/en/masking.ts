import { count, number } from "./words";

export const masking = {
  title: "Sensitive columns",
  meaning:
    "Under masked sharing a model gets every value but those that come from a ticked column. You always see them.",
  filter: "Filter columns",
  marked: (columns: number) =>
    columns === 0 ? "No column is masked" : `${count(columns, "column")} marked`,
  markSuggested: (columns: number) => `Mark ${number(columns)} suggested`,
  unmatched: (names: string[]) => `These marks name no column here: ${names.join(", ")}`,
  more: "There are more. Filter to find them.",
  truncated: "This database has more columns than can be listed. Pick a schema to see its own.",
};
