import { useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

/** Draws a controlled component. Its model is its state, which format may turn into text. */
export const controlled = (initial, render, format = (value) => value) => (section, label, id) => {
  let state;
  function Case() {
    const [value, set] = useState(initial);
    state = value;
    return render({ value, set, label, id });
  }
  flushSync(() => createRoot(section).render(<Case />));
  return () => format(state);
};

/** Formats one Day.js date, or several. */
export const as = (pattern) => (dates) => [dates].flat().map((date) => date?.format(pattern));
