import type { ResultSet } from "../../api/bindings";
import { clamp } from "../../parts/keys";

export const NARROWEST = 48;
const WIDEST = 380;
const PADDING = 22;
const SAMPLED_ROWS = 200;
const SAMPLED_CHARACTERS = 60;

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

/** Column widths in pixels that fit the names and the first rows. */
export function fittedWidths({ columns, rows }: ResultSet): number[] {
  ruler.font = `12px ${getComputedStyle(document.body).getPropertyValue("--mono")}`;
  const sample = rows.slice(0, SAMPLED_ROWS);
  return columns.map(({ name }, index) => {
    const longest = sample
      .map((row) => String(row[index] ?? "NULL").slice(0, SAMPLED_CHARACTERS))
      .reduce((most, text) => (text.length > most.length ? text : most), "");
    const width = Math.max(ruler.measureText(name).width, ruler.measureText(longest).width);
    return clamp(Math.ceil(width) + PADDING, NARROWEST, WIDEST);
  });
}
