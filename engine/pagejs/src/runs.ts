// Joins the text of a page into runs. A table's row is one run, in which each cell ends with a bar.
import { clip, tidy } from './dom';

const TEXT_LENGTH = 400;

export class Runs<Run extends { name: string }> {
  /** The run that text is added to. */
  current?: Run;
  /** How many pieces of text there have been. */
  count = 0;
  private isVerbatim = false;
  private cells = 0;
  private bars = 0;
  private followsContent = false;

  constructor(private readonly emit: (run: Run) => void) {}

  /** Adds text. `start` makes a run for it if none is open, and `verbatim` is asked whether white space counts. */
  add(text: string, start: () => Run, verbatim: () => boolean): void {
    if (!this.current && /^\s|\S\s\s|\n/.test(text) && verbatim()) this.isVerbatim = true;
    else if (this.current && /\s\s|\n/.test(text)) this.isVerbatim ||= verbatim();
    if (!text.trim() && (this.current || !this.isVerbatim)) return this.separate(text);
    // Beside a control, bars are needed only to show an empty cell.
    const bars = this.current || this.bars > Number(this.followsContent) ? this.bars : 0;
    this.current ??= start();
    this.current.name += (bars ? ' |'.repeat(bars) + ' ' : '') + text;
    this.count++;
    this.passContent();
  }

  separate(gap: string): void {
    if (this.current) this.current.name += gap;
  }

  startCell(): void {
    if (this.cells++) this.bars++;
  }

  /** Notes that the cell holds something. */
  passContent(): void {
    this.bars = 0;
    this.followsContent = true;
  }

  /** Ends the run, as a control does that stands in a line. */
  end(): void {
    const { current: run, isVerbatim } = this;
    this.current = undefined;
    this.isVerbatim = false;
    if (!run) return;
    const text = isVerbatim && !this.cells ? run.name.replace(/^\s*\n/, '').replaceAll('\u00a0', ' ').trimEnd() : tidy(run.name);
    run.name = clip(text, TEXT_LENGTH);
    // Commas and brackets between links say nothing.
    if (/[^\s,.;:|·•»«›()[\]]/.test(run.name)) this.emit(run);
  }

  endLine(): void {
    this.end();
    this.cells = this.bars = 0;
    this.followsContent = false;
  }
}
