// Plugins look for jQuery on the window, so this is imported before them.
import $ from 'jquery';

window.jQuery = window.$ = $;
export default $;

export const optionTags = (list) => list.map(({ value, label }) => `<option value="${value}">${label}</option>`).join('');
