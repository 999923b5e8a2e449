// What a migration does in a WordPress site's pages. It runs in the page's own world, where the
// block editor is, and leaves nothing there.
import { readEditScreen, saveEditScreen } from './wordpress/editscreen';
import { hasEditor, judge, serialize } from './wordpress/editor';
import { request } from './wordpress/request';
import { arrival, shown } from './wordpress/shown';

declare const expose: (methods: object) => void;

const methods = { arrival, request, readEditScreen, saveEditScreen, hasEditor, serialize, judge, shown };

expose(Object.fromEntries(Object.entries(methods).map(([name, method]) => [name, async (argument: never) => JSON.stringify(await method(argument))])));
