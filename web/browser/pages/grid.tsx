import type { ComponentChildren } from "preact";

export interface Column<Row> {
  title: ComponentChildren;
  cell(row: Row): ComponentChildren;
  numeric?: boolean;
}

export function Grid<Row>({ columns, rows }: { columns: Column<Row>[]; rows: Row[] }) {
  const kind = ({ numeric }: Column<Row>) => (numeric ? "number" : undefined);
  return (
    <div class="grid">
      <table>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} class={kind(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, place) => (
            <tr key={place}>
              {columns.map((column, index) => (
                <td key={index} class={kind(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
