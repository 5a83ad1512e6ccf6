/** Whatever draws as nothing or as a space, or moves other text; a lone CR ends a comment. */
const HIDDEN = /((?![ \t\n]|\r\n)[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

export function hasHidden(text: string): boolean {
  return HIDDEN.test(text);
}

function codePoint(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Text with each hidden character replaced by its code. */
export function Revealed({ text }: { text: string }) {
  return text.split(HIDDEN).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts never move.
      <mark key={index} className="hidden-character">
        {codePoint(part)}
      </mark>
    ),
  );
}
