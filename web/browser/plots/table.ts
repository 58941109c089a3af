/** A CSV artifact. Those that are plotted have no quoted cells. */
export class Table {
  readonly columns: string[];
  readonly rows: string[][];

  constructor(csv: string) {
    const [header, ...lines] = csv.trimEnd().split("\n");
    this.columns = header.split(",");
    this.rows = lines.map((line) => line.split(","));
  }

  texts(column: string): string[] {
    const index = this.columns.indexOf(column);
    return this.rows.map((row) => row[index]);
  }

  numbers(column: string): number[] {
    return this.texts(column).map(Number);
  }
}
