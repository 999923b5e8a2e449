// Answers that are written in Studio fill a form, and the file keeps what was written by hand.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { execute, serve } from '../support/index.mjs';
import { openStudio } from '../support/studio.mjs';

const [program] = process.argv.slice(2);
const file = `${process.env.HOME}/.architect-tool/answers.jsonc`;
execFileSync(program, ['daemon', 'start']);
await execute('save_studio_progress', { step: 0, finished: true, seen: [], theme: 'system' });
const { link, browser, page, faults, button, sees, check, field, dialog, submit } = await openStudio(program);
await page.goto(link());
await button('Answers').click();
await sees('No answers yet');
await button('Add Last name').click();
await field('Your answer').fill('King <b>');
await submit();
await sees('King <b>');

fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"version": 1,', '"version": 1,\n  // Mine.\n  "Password": "engine-1843", "Referee": { "Email": "r@example.com" },'));
await sees('Referee Email');
assert.equal(await page.getByText('engine-1843').count(), 0);
await button('Add an answer').click();
await field('What forms ask').fill('Last name');
await field('Your answer').fill('Chess\nWhist');
await dialog.getByRole('button', { name: 'Save' }).click();
await sees('There is already an answer');
await field('What forms ask').fill('Games');
await field('Each line is a choice of its own').check();
await check('answer');
await submit();
await button('Change Last name').click();
await field('Your answer').fill('Lovelace');
await submit();
await button('Remove Games').click();
await sees('“Games” was removed');
await check('answers');
await button('Undo').click();
await sees('Chess, Whist');
assert.match(fs.readFileSync(file, 'utf8'), /\/\/ Mine\./);

const form = '<label>Surname <input></label><label>Games <select multiple><option>Chess<option>Go<option>Whist</select></label><h2>Referee</h2><label>E-mail <input></label>';
await execute('navigate', { url: await serve({ '/': () => form }) });
assert.deepEqual((await execute('autofill')).result.filled.map(({ value }) => value), ['Lovelace', 'Chess, Whist', 'r@example.com']);

fs.writeFileSync(file, '{\n"Broken" }');
await sees(/answers\.jsonc.*2/);
assert.deepEqual(faults, []);
await browser.close();
