import { createContext, use } from "react";
import type { Engine, Place } from "../../api/bindings";

/** What every part of a transcript needs from its conversation. */
export type ChatSetting = {
  place: Place;
  engine: Engine;
  running: boolean;
  shareOnce: (entry: number) => void;
};

export const ChatContext = createContext<ChatSetting | undefined>(undefined);

export function useChat(): ChatSetting {
  return use(ChatContext) as ChatSetting;
}
