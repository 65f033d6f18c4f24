"""Reports for the terminal."""

from tbbench.tables import format_table, printable
from tbbench_eval.report import Report
from tbbench_eval.report.tables import Table, breakdown_table, remarks, score_table, totals


def report_text(report: Report) -> str:
    marks = "".join(f" [{mark}]" for mark in report.marks)
    blocks = [
        printable(f"{report.name} on {report.rows.name}{marks}"),
        table_text(score_table(report)),
        *(table_text(breakdown_table(*each)) for each in report.breakdowns.items()),
        lines_text([f"{totals(report)}.", *remarks(report), f"Signature: {report.signature}"]),
    ]
    return "\n\n".join(blocks)


def table_text(table: Table) -> str:
    return format_table(table.header, table.rows, text_columns=table.text_columns)


def lines_text(lines: list[str]) -> str:
    return "\n".join(map(printable, lines))
