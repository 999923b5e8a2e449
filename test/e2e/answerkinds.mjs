// Dates, lists, files and addresses are written in Studio, and reach a form as it wants them. Profiles take people's names.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { eventually, execute, serve } from '../support/index.mjs';
import { scriptedModel } from '../support/model.mjs';
import { openStudio } from '../support/studio.mjs';

const [program] = process.argv.slice(2);
const { HOME } = process.env;
execFileSync(program, ['daemon', 'start']);
await execute('save_studio_progress', { step: 0, finished: true, seen: ['answers', 'settings', 'tips'], theme: 'system' });
await execute('set_policy', { every_site: true });
const written = { 'First name': 'Ada', 'Last name': 'King', 'Date of birth': '10/12/1990', Motto: 'Onwards', Pet: 'Cat', Shoes: '38' };
fs.writeFileSync(`${HOME}/.architect-tool/answers.jsonc`, JSON.stringify(written));
fs.writeFileSync(`${HOME}/Ada King.pdf`, 'A life');
const site = await serve({
  '/': () => `<form><label>Date of birth <input aria-describedby=how></label><p id=how>Use MM/DD/YYYY</p><label>Address <input></label>
    <fieldset><legend>Languages</legend><label><input type=checkbox>English</label><label><input type=checkbox>German</label></fieldset>
    <label>Resume <input></label><label>Upload your CV <input type=file></label>
    <h2>Payment details</h2><label>Name on card <input></label></form>`,
  '/other': () => '<form><label>First name <input></label><label>Favourite colour <input></label></form>',
});
async function fill(path = '/') {
  await execute('navigate', { url: site + path }, 'agent');
  const { result, text } = await execute('autofill', {}, 'agent');
  return { text, values: Object.fromEntries(result.filled.map(({ label, value }) => [label, value.replace(/^\/.*\//, '')])) };
}
const { link, browser, page, faults, button, sees, check, field, dialog, submit, choose } = await openStudio(program);

const before = await fill();
assert.equal(before.values['Date of birth'], undefined);
assert.match(before.text, /could be 10 December 1990 or 12 October 1990/);
await page.goto(link());
await button('Answers').click();
await sees('can be read in two ways');
await check('answers-date');
await button('10 December 1990').click();
await page.getByText('can be read in two ways').waitFor({ state: 'detached' });

await button('Add CV').click();
await field('Kind of answer').selectOption('Text');
await field('Your answer').fill('cv.pdf');
await button('Save').click();
await sees('is the name of a file');
await field('Kind of answer').selectOption('A file');
await button('Save').click();
await sees('There is no file at');
await choose('Choose a file…', `${HOME}/Ada King.pdf`);
await dialog.getByText('Ada King.pdf', { exact: true }).waitFor();
await check('answer-file');
await submit();
await sees('The file Ada King.pdf');
for (const [label, answer] of [['Address', 'Flat 2\n12 High Street'], ['Languages', 'English, French']]) {
  await button(`Add ${label}`).click();
  await field('Your answer').fill(answer);
  await submit();
}
const after = await fill();
assert.deepEqual(after.values, {
  'Date of birth': '12/10/1990', Address: 'Flat 2, 12 High Street', Languages: 'English', 'Upload your CV': 'Ada King.pdf',
  'Name on card': 'Ada King',
}, after.text);
assert.match(after.text, /does not offer "French"[^]*"Resume": The answer "CV" is a file/);

// A double click removes one answer, and each has its own Undo, in its place.
const labels = async () => (await execute('list_answers')).result.answers.map(({ label }) => label);
const all = await labels();
await button('Remove Motto').dblclick({ delay: 150 });
await sees('“Motto” was removed');
await button('Remove Shoes').click();
await sees('“Shoes” was removed');
assert.deepEqual(await labels(), all.filter((label) => label !== 'Motto' && label !== 'Shoes'));
assert.ok(await button('Undo').last().evaluate((undo) => undo === document.activeElement));
await check('answers-removed');
for (const label of ['Motto', 'Shoes']) {
  await button('Undo').first().click();
  await button(`Remove ${label}`).waitFor();
}
assert.deepEqual((await labels()).sort(), all.sort());

// Profiles.
await button('Settings').click();
for (const name of ['Zoë at work', 'Work', 'work']) {
  await field('Name of a new profile').fill(name);
  await button('Add a profile').click();
  await (name === 'work' ? sees('There is a profile “Work” already') : button(`Delete the profile ${name}`).waitFor());
}
await check('profiles');
await field('Profile').selectOption('Zoë at work');
await eventually('the choice', async () => (await execute('get_settings')).result.profile === 'Zoë at work');
assert.equal((await execute('navigate', { url: site }, 'agent')).status, 'ok');
await field('Profile').selectOption('Work');
await button('Delete the profile Zoë at work').click();
await check('profile-delete');
await button('Delete it').click();
await dialog.waitFor({ state: 'detached' });
assert.deepEqual(fs.readdirSync(`${HOME}/.architect-tool/profiles`).sort(), ['Work', 'default']);

// A model that hangs does not hold a form for long.
const silent = Object.assign(await scriptedModel(), { withoutTools: { hang: true } });
await execute('set_model', { provider: 'openai-compatible', base_url: silent.url, name: 'm' });
assert.match((await fill('/other')).text, /did not answer within 15 seconds[^]*"First name" = "Ada"/);
assert.deepEqual(faults, []);
await browser.close();
