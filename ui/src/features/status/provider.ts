import { createContext, use, useEffect } from "react";
import { call } from "../../api/backend";
import type { Provider, ProviderSettings, ProviderStatus } from "../../api/bindings";
import { type Loaded, useCall } from "../../api/useCall";
import { changeSettings, useOverview } from "../../state/overview";
import { report } from "../../state/problem";

export const ProviderContext = createContext<Loaded<ProviderStatus> | undefined>(undefined);

/** The state of the provider in use. */
export function useProvider() {
  return use(ProviderContext) as Loaded<ProviderStatus>;
}

export function useLoadProvider(provider: Provider) {
  const version = useOverview().settings.providers[provider]?.path ?? null;
  const status = useCall("provider_status", { provider }, { version });
  const { reload } = status;
  // The person installs or signs in elsewhere, and comes back.
  useEffect(() => {
    addEventListener("focus", reload);
    return () => removeEventListener("focus", reload);
  }, [reload]);
  return status;
}

export function changeProvider(provider: Provider, edit: Partial<ProviderSettings>) {
  changeSettings((settings) => {
    const own = { model: null, path: null, ...settings.providers[provider], ...edit };
    return { ...settings, providers: { ...settings.providers, [provider]: own } };
  });
}

export function signIn(provider: Provider) {
  call("sign_in", { provider }).catch(report);
}
