// The tasks on real apps. A task is screens, and a screen is the steps whose elements show at one time.
// A tool finds an element by `role` and `name` in its replies, `after` a line with some text, or just before its `row`'s.
// A script knows its `css`.

const click = (role, name, css, more) => ({ act: 'click', role, name, css, ...more });
const link = (name, css, more) => click('link', name, css, more);
const button = (name, css) => click('button', name, css);
const type = (name, css, value, more) => ({ act: 'type', role: 'textbox', name, css, value, ...more });
const select = (name, css, value, more) => ({ act: 'select', role: 'combobox', name, css, value, ...more });

/** How to sign in, which is not measured. `inside` shows afterwards, and some tools have no names for `unnamed` fields. */
export const LOGINS = {
  redmine: { path: '/login', user: '#username', password: '#password', inside: 'Logged in as' },
  wordpress: { path: '/wp-login.php', user: '#user_login', password: '#user_pass', inside: 'Dashboard' },
  phpmyadmin: { path: '/index.php', user: '#input_username', password: '#input_password', inside: 'General settings' },
  roundcube: { path: '/?_task=mail', user: '#rcmloginuser', password: '#rcmloginpwd', inside: 'Lost umbrella', unnamed: true },
  dokuwiki: { path: '/doku.php?do=login', user: '[name=u]', password: '[name=p]', inside: 'Logged in as' },
};

const PRODUCTS = '/index.php?route=/sql&db=shop&table=products';
/** Mailpit drops a tag that comes in its first 200 ms, so a script must wait that long. */
const NEW_TAG = { role: 'combobox', submit: true, wakes: 250 };
const ISSUES = '/projects/website/issues';

async function dropTags(url) {
  const tags = await (await fetch(`${url}/api/v1/tags`)).json();
  for (const tag of tags.filter((one) => one.startsWith('try'))) await fetch(`${url}/api/v1/tags/${tag}`, { method: 'DELETE' });
}

/**
 * `screens` gets a word that is new for each try. The task is done when the page `says` so, and is right if the
 * app's answer to `proof` has that word. `undo` keeps the app the same for each tool.
 */
export const TASKS = [
  {
    app: 'redmine', name: 'File an issue', path: ISSUES, says: 'created',
    screens: (word) => [
      [link(/^New issue/, 'a.new-issue')],
      [
        type(/^Subject/, '#issue_subject', `Mend ${word}`), type(/^Description/, '#issue_description', 'It hides the links.'),
        select(/^Priority/, '#issue_priority_id', 'High'), button(/^Create$/, '#issue-form [name=commit]'),
      ],
    ],
    proof: "SELECT subject FROM issues JOIN enumerations e ON e.id = priority_id WHERE name = 'High' AND description LIKE 'It hides%'",
    undo: "DELETE FROM issues WHERE subject LIKE 'Mend %'",
  },
  {
    app: 'redmine', name: 'Log time on an issue', path: ISSUES, says: 'Successful creation',
    screens: (word) => [
      [link(/^Test the search$/, 'td.subject a[href="/issues/6"]')],
      [link(/^Log time/, '#content > .contextual .icon-time-add')],
      [
        type(/^Hours/, '#time_entry_hours', '2.5'), type(/^Comment/, '#time_entry_comments', word),
        select(/^Activity/, '#time_entry_activity_id', 'Design'), button(/^Create$/, '[name=commit]'),
      ],
    ],
    proof: 'SELECT comments FROM time_entries WHERE issue_id = 6 AND hours = 2.5', undo: 'DELETE FROM time_entries',
  },
  {
    app: 'wordpress', name: 'Add a category', path: '/wp-admin/edit.php', says: 'Category added',
    screens: (word) => [
      [link(/^Categories$/, '#menu-posts a[href$=category]')],
      [
        type(/^Name$/, '#tag-name', word), type(/^Description$/, '#tag-description', 'For the sill'),
        button(/^Add New Category$/, '#submit'),
      ],
    ],
    proof: "SELECT name FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE description = 'For the sill'",
    undo: "DELETE t, x FROM wp_terms t JOIN wp_term_taxonomy x USING (term_id) WHERE description = 'For the sill'",
  },
  {
    app: 'wordpress', name: 'Add a user', path: '/wp-admin/users.php', says: 'New user created',
    screens: (word) => [
      [link(/^Add New$/, '.page-title-action', { after: 'Screen Options' })],
      [type(/^Username/, '#user_login', word), type(/^Email/, '#email', `${word}@example.com`), button(/^Add New User$/, '#createusersub')],
    ],
    proof: 'SELECT user_email FROM wp_users', undo: "DELETE FROM wp_users WHERE user_login LIKE 'try%'",
  },
  {
    app: 'wordpress', name: 'Save a draft', path: '/wp-admin/edit.php', says: (word) => word,
    screens: (word) => [
      [link(/^Dashboard$/, '#menu-dashboard > a')],
      [type(/^Title$/, '#title', word), type(/^Content$/, '#content', 'Stalls open at nine.'), button(/^Save Draft$/, '#save-post')],
    ],
    proof: "SELECT post_title FROM wp_posts WHERE post_content LIKE '%Stalls open%'",
    undo: "DELETE FROM wp_posts WHERE post_title LIKE 'try%'",
  },
  {
    app: 'phpmyadmin', name: 'Change a record', path: PRODUCTS, says: '1 row affected',
    screens: (word) => [
      [link(/^Edit/, '.table_results tbody tr:nth-child(3) .edit_row_anchor a', { row: 'Whisk' })],
      [type(/^/, '#field_5_3', word, { after: 'NULL value' }), button(/^Go$/, '#insertForm tfoot [type=submit]')],
    ],
    proof: "SELECT notes FROM products WHERE name = 'Whisk'", undo: 'UPDATE products SET notes = NULL',
  },
  {
    app: 'phpmyadmin', name: 'Insert a record', path: PRODUCTS, says: '1 row inserted',
    screens: (word) => [
      [link(/^Insert/, '#topmenu a[href*="table/change"]')],
      [
        type(/^/, '#field_2_3', word, { after: 'varchar' }), type(/^/, '#field_3_3', '7.25', { after: 'decimal' }),
        select(/^/, '#field_4_3', 'kitchen', { after: 'enum' }), button(/^Go$/, '#insertForm tfoot [type=submit]'),
      ],
    ],
    proof: 'SELECT name FROM products WHERE price = 7.25', undo: 'DELETE FROM products WHERE id > 12',
  },
  {
    app: 'roundcube', name: 'Add a group of contacts', path: '/?_task=mail', says: 'Group created',
    screens: (word) => [
      [button(/Contacts$/, '#taskmenu a.contacts')],
      [click('button', /options|^$/i, '#layout-sidebar .sidebar-menu', { after: 'Groups' })], // Some tools show only its icon.
      [button(/Add group/, '#groupoptions-menu a.create')],
      [type(/Name/i, '.ui-dialog input', word), button(/Save$/, '.ui-dialog .mainaction')],
    ],
    proof: 'SELECT name FROM contactgroups', undo: 'DELETE FROM contactgroups',
  },
  {
    app: 'dokuwiki', name: 'Rewrite a page', path: '/doku.php?id=start', says: (word) => word,
    screens: (word) => [
      [link(/^Kitchen$/, 'a[href$="office:kitchen"].wikilink1')],
      [link(/^Edit this page/, 'li.edit a')],
      [type(/^$/, '#wiki__text', `Wash ${word}.`), type(/^Edit summary/, '#edit__summary', 'Tidied'), button(/^Save$/, '#edbtn__save')],
    ],
    proof: 'pages/office/kitchen.txt',
  },
  {
    app: 'dokuwiki', name: 'Create a page', path: '/doku.php?id=start', says: (word) => `Racks ${word}`,
    screens: (word) => [
      [type(/^(\[F\]|Search)/, '#qsearch__in', word), button(/^Search$/, '#dw__search button')],
      [link(new RegExp(`^:?${word}`), '.search-results-form ~ p a, .level1 a.wikilink2, a.wikilink2[href*=try]')],
      [type(/^$/, '#wiki__text', `Racks ${word}`), button(/^Save$/, '#edbtn__save')],
    ],
    proof: (word) => `pages/${word}.txt`,
  },
  {
    app: 'mailpit', name: 'Tag a mail', path: '/', says: (word) => word,
    screens: (word) => [
      [link(/Lost umbrella/, '.message:nth-child(4)')],
      [type(/^Type a value/, 'table input[role=combobox]', word, NEW_TAG)],
    ],
    proof: '/api/v1/search?query=umbrella', undo: dropTags,
  },
  {
    app: 'mailpit', name: 'Find a mail and tag it', path: '/', says: (word) => word,
    screens: (word) => [
      [type(/^Search/, 'input[aria-label=Search]', 'supplier', { submit: true })],
      [link(/New supplier/, '.message:only-child')],
      [type(/^Type a value/, 'table input[role=combobox]', word, NEW_TAG)],
    ],
    proof: '/api/v1/search?query=supplier', undo: dropTags,
  },
];
