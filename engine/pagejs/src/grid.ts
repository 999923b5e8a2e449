// A table as a person sees it: merged cells take all the places that they cover.

interface Spanning {
  colSpan: number;
  /** 0 reaches to the last row. */
  rowSpan: number;
}

const WIDEST_SPAN = 50;

/** The cell at each place. One that is merged is at several, and a place that none covers is empty. */
export function layOut<Cell extends Spanning>(rows: Cell[][]): (Cell | undefined)[][] {
  const grid = rows.map((): (Cell | undefined)[] => []);
  rows.forEach((cells, top) => {
    let column = 0;
    for (const cell of cells) {
      while (grid[top][column]) column++;
      const end = column + Math.min(cell.colSpan, WIDEST_SPAN);
      for (const row of grid.slice(top, cell.rowSpan ? top + cell.rowSpan : undefined)) {
        for (let at = column; at < end; at++) row[at] = cell;
      }
      column = end;
    }
  });
  return grid.map((row) => Array.from(row));
}

/** A row's places. A cell stands in its first column, in each of its rows, and its other columns are empty. */
export type Places = (HTMLTableCellElement | undefined)[];

/** The places of each row that shows. No cell reaches out of its section. */
export function gridOf(table: HTMLTableElement): Map<HTMLTableRowElement, Places> {
  const shown = [...table.rows].filter((row) => row.checkVisibility());
  const sections = [...Map.groupBy(shown, (row) => row.parentElement).values()];
  const places = sections.flatMap((rows) => layOut(rows.map((row) => [...row.cells].filter((cell) => cell.checkVisibility()))));
  const once = (row: Places) => row.map((cell, column) => (cell === row[column - 1] ? undefined : cell));
  return new Map(sections.flat().map((row, index) => [row, once(places[index])]));
}
