// What the assistant may do with a message.
export const MODES = {
  plan: { label: 'Only read', note: 'It opens and reads pages' },
  build: { label: 'Click and type', note: 'It may also act, and write documents' },
};

export type Mode = keyof typeof MODES;
