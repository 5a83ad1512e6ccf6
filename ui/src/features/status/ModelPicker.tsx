import { useState } from "react";
import type { Provider } from "../../api/bindings";
import { t } from "../../messages";
import { Input } from "../../parts/fields";
import { Icon } from "../../parts/Icon";
import { clamp, isComposing } from "../../parts/keys";
import { useSuggestions } from "../../parts/Suggestions";
import { useOverview } from "../../state/overview";
import { changeProvider, useProvider } from "./provider";

/** Suggests the provider's models, and takes any other name. */
export function ModelPicker({ provider }: { provider: Provider }) {
  const saved = useOverview().settings.providers[provider]?.model ?? "";
  const models = useProvider().value?.models ?? [];
  /** Set while the person is choosing. */
  const [typed, setTyped] = useState<string>();

  function choose(model: string) {
    setTyped(undefined);
    if (model.trim() !== saved) changeProvider(provider, { model: model.trim() || null });
  }

  const offered = models.filter(
    (model) => typed === saved || (typed !== undefined && model.includes(typed)),
  );
  const suggestions = useSuggestions({
    label: t.status.model,
    items: offered.map((text) => ({ text })),
    eager: false,
    onPick: choose,
    onDismiss: () => setTyped(undefined),
  });
  const { length } = (typed ?? saved) || t.status.defaultModel;
  const begin = () => setTyped(typed ?? saved);

  return (
    <div className="model-picker" style={{ width: `${clamp(length, 12, 32) + 2}ch` }}>
      <Input
        role="combobox"
        aria-label={t.status.model}
        aria-expanded={offered.length > 0}
        title={t.status.model}
        placeholder={t.status.defaultModel}
        value={typed ?? saved}
        onChange={setTyped}
        onFocus={begin}
        onClick={begin}
        onBlur={() => typed !== undefined && choose(typed)}
        onKeyDown={(event) => {
          if (suggestions.takeKey(event) || isComposing(event)) return;
          if (event.key === "Enter") choose(typed ?? saved);
        }}
        {...suggestions.aria}
      />
      <Icon name="chevron" />
      {suggestions.list}
    </div>
  );
}
