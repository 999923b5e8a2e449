// Tasks that are shown on controls which a page draws itself: dropdowns and editors.
import assert from 'node:assert/strict';
import { halts, post, replay, scene, texts } from '../support/scenes.mjs';
import { siteWith } from '../support/stage.mjs';

scene('a dropdown that shows its value is known by its label', async (me) => {
  const page = (value) => `<style>li::after { content: 'Press to select' }</style><label>Country</label><select hidden></select>
    <span role=combobox tabindex=0 onclick="list.hidden = false"><span role=textbox id=shown>${value}</span></span>
    <ul id=list hidden onclick="this.hidden = true; ${post('shown.textContent = event.target.textContent')}">${['Austria', 'Denmark', 'Norway'].map((name) => `<li role=option>${name}</li>`).join('')}</ul>`;
  const site = await siteWith({ '/': page('Austria') });
  const taught = await me.teach('country', site.url, async (tab) => {
    await tab.locator('#shown').click();
    await tab.getByText('Denmark').click();
  });
  assert.deepEqual(taught.variables.map(({ name, example }) => [name, example]), [['country', 'Denmark']]);
  site.pages['/'] = page('Denmark');
  assert.deepEqual(await replay(me, site, taught, { Denmark: 'Norway' }), ['/did Norway']);
});

scene('typing into an editor that draws its own text is replayed at the caret', async (me) => {
  const site = await siteWith({ '/': `<div style="height:0;overflow:hidden"><textarea id=keys></textarea></div>
    <pre id=code class=editor style="height:60px;cursor:pointer" onclick="keys.focus()"></pre><button onclick="${post('code.textContent')}">Run</button><script>
      keys.oninput = () => { code.append(keys.value); keys.value = '' };
      keys.onkeydown = ({ key }) => { if (key === 'Backspace') code.textContent = code.textContent.slice(0, -1) };
    </script>` });
  const taught = await me.teach('code', site.url, async (page) => {
    await page.locator('#code').click();
    await page.keyboard.type('select onx');
    await page.keyboard.press('Backspace');
    await page.keyboard.type('e');
    await page.getByText('Run', { exact: true }).click();
  });
  assert.deepEqual(await replay(me, site, taught, { 'select one': 'select two' }), ['/did select two']);
});

const FRAME = 'style="border:1px solid;width:200px;position:relative;cursor:pointer"';
const FRONTS = {
  'no markup': `<div class="kit-select" ${FRAME}><span style="cursor:grab">Pick one</span></div>`,
  'a text box': '<input readonly placeholder="Pick one">',
  'a menu button': `<div role=button aria-haspopup=true ${FRAME}>Pick one</div>`,
  'a faint input': `<div ${FRAME}><input role=combobox style="opacity:0;border:0;width:4px"><span style="position:absolute;inset:0">Pick one</span></div>`,
  'several parts': `<div role=button aria-haspopup=listbox ${FRAME}><div role=combobox><input readonly style="width:100%"></div></div>`,
};
const journey = (front, labels = ['From', 'To']) => `<table><tr><td>Depot<td style="cursor:pointer" onclick="${post("'cell'")}">Bath</table>
  ${labels.map((label) => `<div><div><label>${label}</label></div><div><div><div><div><div data-asks=${label}>${front}</div></div></div></div></div></div>`).join('')}
  <div id=list hidden>${['Leeds', 'Perth', 'Bath'].map((town) => `<div style="cursor:pointer"><a style="cursor:grab">${town}</a></div>`).join('')}</div><script>
    let asks;
    document.onclick = ({ target }) => {
      if (list.contains(target)) ${post("asks + ' ' + target.textContent")};
      list.hidden = !(asks = target.closest('[data-asks]')?.dataset.asks);
    };
  </script>`;

for (const [markup, front] of Object.entries(FRONTS)) {
  scene(`a dropdown with ${markup} is found in any other markup`, async (me) => {
    const site = await siteWith({ '/': journey(front) });
    const taught = await me.teach(markup, site.url, async (page) => {
      await page.locator('[data-asks=To] > *').click({ position: { x: 30, y: 8 } });
      await page.getByText('Perth').click();
    });
    assert.deepEqual(texts(taught), ['Click “To”', 'Click {{to}}']);
    for (const other of Object.values(FRONTS)) {
      site.pages['/'] = journey(other, ['To', 'From']);
      assert.deepEqual(await replay(me, site, taught, { Perth: 'Bath' }), ['/did To Bath']);
    }
    site.pages['/'] = journey(front, ['From', 'Via']);
    await halts(me, site, taught);
  });
}

scene('what is only called a select, and opens nothing, is no dropdown', async (me) => {
  const sizes = ['Small', 'Medium', 'Large'].map((size) => `<span style="cursor:pointer" onclick="${post('this.textContent')}">${size}</span>`);
  const site = await siteWith({ '/': `<div><label>Size</label><div class=size-select>${sizes.join(' ')}</div></div>` });
  const taught = await me.teach('size', site.url, (page) => page.getByText('Small').click());
  assert.deepEqual(await replay(me, site, taught), ['/did Small']);
});

for (const [kind, part] of Object.entries({ words: (name) => `class=${name}>${name}`, swatches: (name) => `class=swatch title=${name}>` })) {
  scene(`one of several ${kind} is no dropdown, though a press on it brings up more`, async (me) => {
    const sizes = ['Small', 'Medium', 'Large'].map((size) => `<span style="flex:1;height:20px;cursor:pointer" onclick="size = '${size}'; add.hidden = false" ${part(size)}</span>`);
    const site = await siteWith({ '/': `<div><label>Size</label><div class=size-select style="display:flex">${sizes.join('')}</div></div>
      <div id=add hidden style="cursor:pointer" onclick="${post('size')}">Add to cart</div>` });
    const taught = await me.teach(kind, site.url, async (page) => {
      await page.locator('span').first().click();
      await page.getByText('Add to cart').click();
    });
    assert.deepEqual(await replay(me, site, taught), ['/did Small']);
  });
}

const options = (names, picked) => `<ul id=list hidden onclick="this.hidden = true; ${post(picked)}">${names.map((name) => `<li role=option>${name}</li>`).join('')}</ul>`;

for (const cross of ['Remove Red', 'Rot entfernen']) {
  scene(`taking a value out of a dropdown with ${cross} is not opening it`, async (me) => {
    const site = await siteWith({ '/': `<div><label>Colours</label><div role=combobox ${FRAME} onclick="list.hidden = false">
      <span id=chip>Red <button aria-label="${cross}" onclick="chip.hidden = true">×</button></span> and more</div></div>
      ${options(['Green', 'Blue'], '[chip.hidden, event.target.textContent]')}` });
    const taught = await me.teach(cross, site.url, async (page) => {
      await page.getByLabel(cross).click();
      await page.getByText('Blue').click();
    });
    assert.deepEqual(await replay(me, site, taught), ['/did true,Blue']);
  });
}

scene('an arrow belongs to the dropdown beside it', async (me) => {
  const one = (label) => `<div class=kit-select onclick="asks = '${label}'; list.hidden = false"><input readonly aria-label=${label}><i style="cursor:pointer;padding:0 8px">▾</i></div>`;
  const site = await siteWith({ '/': `<div class=route-select style="display:flex">${one('From')}${one('To')}</div>${options(['York', 'Bath'], '[asks, event.target.textContent]')}` });
  const taught = await me.teach('arrow', site.url, async (page) => {
    await page.locator('i').last().click();
    await page.getByText('Bath').click();
  });
  assert.deepEqual(await replay(me, site, taught), ['/did To,Bath']);
});

scene('a button beside a dropdown is not the dropdown', async (me) => {
  const site = await siteWith({ '/': `<div class=customer-select><input readonly aria-label=Customer><button onclick="adding.hidden = false; adding.control.focus()">New customer</button></div>
    <label id=adding hidden>Company <input onchange="${post('this.value')}"></label>` });
  const taught = await me.teach('beside', site.url, async (page) => {
    await page.getByText('New customer').click();
    await page.keyboard.type('Oak Farm\n');
  });
  assert.equal(texts(taught)[0], 'Click “New customer”');
});

scene('a choice that the list lacks is not taken from elsewhere on the page', async (me) => {
  const item = (town) => `<div style="cursor:pointer">${town}</div>`;
  const site = await siteWith({ '/': `<div onclick="${post("'recent'")}">Recent: ${item('Bath')}</div><div><label>Town</label><div id=shown role=combobox onclick="list.hidden = false">Leeds</div></div>
    <div id=list hidden onclick="this.hidden = true; ${post('event.target.textContent')}">${['Failed', 'Perth', 'York'].map(item).join('')}</div>` });
  const taught = await me.teach('town', site.url, async (page) => {
    await page.locator('#shown').click();
    await page.getByText('Perth').click();
  });
  assert.deepEqual(await replay(me, site, taught, { Perth: 'York' }), ['/did York']);
  await halts(me, site, taught, { Perth: 'Bath' });
});

scene('a dropdown in a table belongs to its row', async (me) => {
  const page = (...rows) => `<table><tr><th>Name<th>Role${rows.map(([name, role]) => `<tr><td>${name}<td><button aria-haspopup=listbox onclick="whose = '${name}'; list.hidden = false">${role}</button>`).join('')}</table>
    ${options(['Owner', 'Admin'], '[whose, event.target.textContent]')}`;
  const site = await siteWith({ '/': page(['Oak Farm', 'Viewer']) });
  const taught = await me.teach('role', site.url, async (tab) => {
    await tab.getByText('Viewer').click();
    await tab.getByText('Admin').click();
  });
  site.pages['/'] = page(['Yew Forge', 'Viewer'], ['Oak Farm', 'Editor']);
  assert.deepEqual(await replay(me, site, taught), ['/did Oak Farm,Admin']);
  site.pages['/'] = page(['Yew Forge', 'Viewer']);
  await halts(me, site, taught);
});

scene('dropdowns under one label keep their own names', async (me) => {
  const page = (shown) => `<div><label>Route</label>${Object.entries(shown).map(([label, town]) => `<div role=combobox aria-label=${label} style="height:24px" onclick="asks = '${label}'; list.hidden = false">${town}</div>`).join('')}</div>
    ${options(['York', 'Bath'], '[asks, event.target.textContent]')}`;
  for (const [from, later] of [['Leeds', { To: 'Leeds', From: 'Perth' }], ['', { From: 'Leeds', To: '' }]]) {
    const site = await siteWith({ '/': page({ From: from, To: 'Perth' }) });
    const taught = await me.teach(`route from ${from || 'nowhere'}`, site.url, async (tab) => {
      await tab.getByText('Perth').click();
      await tab.getByText('Bath').click();
    });
    site.pages['/'] = page(later);
    assert.deepEqual(await replay(me, site, taught), ['/did To,Bath']);
  }
});

scene('a dropdown whose button is narrower than its box is pressed on the button', async (me) => {
  const page = (value) => `<div><label>Priority</label><div class=dropdown><button onclick="list.hidden = false; this.lastChild.textContent = ' ▴'">${value}<span> ▾</span></button></div></div>
    ${options(['Medium', 'High'], 'event.target.textContent')}`;
  const site = await siteWith({ '/': page('Low') });
  const taught = await me.teach('priority', site.url, async (tab) => {
    await tab.getByText('Low').click();
    await tab.getByText('High').click();
  });
  site.pages['/'] = page('None');
  assert.deepEqual(await replay(me, site, taught), ['/did High']);
});

scene('a switch that only its class shows to be on is not switched off', async (me) => {
  const page = (state) => `<button class="switch ${state}" aria-label=Alerts style="width:40px;height:20px" onclick="${post("this.classList.toggle('on')")}"></button>`;
  const site = await siteWith({ '/': page('') });
  const taught = await me.teach('switch', site.url, (tab) => tab.getByLabel('Alerts').click());
  assert.deepEqual(await replay(me, site, taught), ['/did true']);
  site.pages['/'] = page('on');
  await halts(me, site, taught);
});

for (const [markup, item, mark] of [['options', '<li role=option>', "ariaSelected = 'true'"], ['a plain list', '<li>', "className = 'item-active'"]]) {
  scene(`a suggestion in ${markup} that the keys reached is picked by its words`, async (me) => {
    const site = await siteWith({ '/': `<label>City <input id=city></label><ul id=list style="padding:0;cursor:pointer"></ul><button onclick="${post('city.value')}">Save</button><script>
      const pick = (item) => { city.value = item.textContent; list.innerHTML = '' };
      city.oninput = () => list.innerHTML = ['Leeds', 'New York', 'York'].filter((name) => name.includes(city.value)).map((name) => '${item}' + name).join('');
      city.onkeydown = ({ key }) => { if (key === 'ArrowDown') list.firstChild.${mark}; else if (key === 'Enter') pick(list.firstChild) };
      list.onclick = ({ target }) => pick(target);
    </script>` });
    const taught = await me.teach(markup, site.url, async (page) => {
      await page.getByLabel('City').pressSequentially('Leeds');
      await page.keyboard.press('ArrowDown');
      await page.keyboard.press('Enter');
      await page.getByText('Save').click();
    });
    assert.deepEqual(await replay(me, site, taught, { Leeds: 'York' }), ['/did York']);
  });
}
