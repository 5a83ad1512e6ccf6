/** A sentence of Sluice's own, in which backticks mark names and commands. */
export function Prose({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts never move.
      <code key={index} className="inline-code">
        {part}
      </code>
    ),
  );
}
