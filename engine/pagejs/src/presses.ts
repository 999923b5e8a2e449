/** Every event that a press of a mouse, a pen or a finger consists of. */
export const PRESSES = [
  'pointerdown', 'pointerup', 'pointercancel', 'mousedown', 'mouseup', 'touchstart', 'touchend',
  'click', 'auxclick', 'dblclick', 'contextmenu',
];
