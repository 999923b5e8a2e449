// Where the person is in Studio, so that any part can take them elsewhere.
import { createContext, type ComponentChildren } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { Refusal } from '../common/api';
import type { Listed, Run } from './workflows/model';

interface Place {
  screen: string;
  workflow?: string;
  /** Set while the live view is large: its tab, or '' for whichever is being worked in. */
  watching?: string;
  /** Set when the workflow has just been taught: what its recording missed. */
  gaps?: string[];
  /** Why a demonstration could not be saved. */
  failure?: Refusal;
  /** The workflow that has just been deleted, for Undo. */
  deleted?: Listed;
  /** Its run, if the deletion ended one. */
  stopped?: Run;
}

/** So that a reload stays on its screen. */
const KEPT = 'place';

const Context = createContext<{ place: Place; go(place: Place): void }>(null!);

export const usePlace = () => useContext(Context);

export function PlaceProvider({ children }: { children: ComponentChildren }) {
  const [place, setPlace] = useState<Place>(() => JSON.parse(sessionStorage.getItem(KEPT) ?? '{"screen": "activity"}'));
  const go = (to: Place) => {
    sessionStorage.setItem(KEPT, JSON.stringify({ screen: to.screen, workflow: to.workflow }));
    setPlace(to);
  };
  return <Context.Provider value={{ place, go }}>{children}</Context.Provider>;
}
