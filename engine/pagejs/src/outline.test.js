// The parts of the outline that need no page.
import { describe, expect, it } from 'vitest';
import { layOut } from './grid';
import { leadAmong } from './lines';
import { pair } from './pairing';
import { Runs } from './runs';

// Browsers have this, and Node.js 20 does not.
Map.groupBy ??= (items, keyOf) =>
  [...items].reduce((groups, item) => groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]), new Map());

describe('a table', () => {
  const cell = (name, colSpan = 1, rowSpan = 1) => ({ name, colSpan, rowSpan });
  const names = (rows) => layOut(rows).map((row) => row.map((one) => one?.name ?? '-').join(''));

  it('gives a merged cell all its places', () => {
    expect(names([[cell('a', 1, 2), cell('b', 2)], [cell('c'), cell('d')]])).toEqual(['abb', 'acd']);
    expect(names([[cell('a'), cell('b', 1, 0)], [], [cell('c')]])).toEqual(['ab', '-b', 'cb']);
  });

  it('is not made huge by a span', () => {
    expect(names([[cell('a', 1000, 60_000)]])).toEqual(['a'.repeat(50)]);
  });
});

describe('runs of text', () => {
  /** In the pieces, | starts a cell and @ is a control. */
  function runsOf(pieces, verbatim = false) {
    const found = [];
    const runs = new Runs((run) => found.push(run.name));
    for (const piece of pieces) {
      if (piece === '|') runs.startCell();
      else if (piece !== '@') runs.add(piece, () => ({ name: '' }), () => verbatim);
      else {
        runs.end();
        runs.passContent();
      }
    }
    runs.endLine();
    return found;
  }

  it('keep the columns of a row', () => {
    expect(runsOf(['|', 'a', '|', '|', 'c'])).toEqual(['a | | c']);
    expect(runsOf(['|', '|', 'b'])).toEqual(['| b']);
    expect(runsOf(['|', '@', '|', 'b'])).toEqual(['b']);
    expect(runsOf(['|', '@', '|', '|', 'c'])).toEqual(['| | c']);
  });

  it('keep white space only where it counts', () => {
    expect(runsOf(['  ', 'if', ' x:\n    y'], true)).toEqual(['  if x:\n    y']);
    expect(runsOf(['  ', 'if', ' x:\n    y'])).toEqual(['if x: y']);
  });

  it('drop what is only punctuation', () => {
    expect(runsOf(['@', ', ', '@', ' (', '@', ')'])).toEqual([]);
  });
});

describe("a row's lead", () => {
  it('has a word, and tells it from the others', () => {
    const rows = [['7', 'Ann', 'paid'], ['Bo', 'May', 'paid'], ['Bo', 'June', 'late'], ['Cy', 'x'], ['Cy', 'x']];
    expect(rows.map(leadAmong(rows))).toEqual(['7 Ann', 'Bo May', 'Bo June', 'Cy x', 'Cy x']);
  });
});

describe('pairing', () => {
  /** A page that is drawn afresh. Each list is a repeated thing. */
  const drawn = (...parts) => parts.flatMap((part) => {
    const block = Array.isArray(part) ? {} : undefined;
    return [part].flat().map((name) => ({ name, element: {}, node: {}, block }));
  });
  const news = (before, after) => after.filter((item) => !pair(before, after).has(item)).map((item) => item.name);

  it('finds nothing new in a re-render', () => {
    const page = () => drawn('Title', ['Ann', 'paid'], ['Bo', 'paid'], 'End');
    expect(news(page(), page())).toEqual([]);
  });

  it('takes old words in a new row for new', () => {
    expect(news(drawn(['Ann', 'paid']), drawn(['Bo', 'paid'], ['Ann', 'paid']))).toEqual(['Bo', 'paid']);
    expect(news(drawn(['Ann', 'paid'], ['Bo', 'late']), drawn(['Ann', 'late'], ['Bo', 'paid']))).toEqual(['late', 'paid']);
  });

  it('follows a count that changes', () => {
    expect(news(drawn('1 left', 'End'), drawn('2 left', 'End'))).toEqual([]);
  });
});
