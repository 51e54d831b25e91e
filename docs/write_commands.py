"""Write docs/commands.md from the commands' own help. `make docs` runs this."""

from pathlib import Path

import typer

from lookalike.cli.main import app
from lookalike.reports.spreadsheet import GROUP_COLUMNS, HIT_COLUMNS

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = f"""# Commands

`make docs` writes this page from `--help`.

Commands that read a folder first index its new pictures. Writing and films are read by `index` and
`serve` alone; the other commands say what is left. Several folders form one collection.
Results go to stdout, and progress and messages to stderr. Nothing prompts. The exit status is 0 on
success, also with skipped files or no hits; 1 on an error; 2 on wrong usage; and 130 after Ctrl-C.

| Variable | Meaning |
| --- | --- |
| `LOOKALIKE_FOLDERS` | The default of `search --in`: folders, separated as in `PATH` |
| `LOOKALIKE_HOME` | The folder of the [store](store.md) |
| `LOOKALIKE_CACHE` | The folder of the prepared [model](model.md) |
| `LOOKALIKE_MODEL`, `LOOKALIKE_DEVICE` | Defaults for `--model` and `--device`, in every command |

`lookalike --install-completion` sets up completion for bash, zsh, fish or PowerShell;
`--show-completion` prints the script instead.

## Files that commands write

A sheet, map, export or report may lie anywhere, also in a picture folder: sheets and maps carry a
mark and are never indexed. Each is written beside its target and then renamed, so a full disk
leaves the last good file. None replaces a picture that Lookalike did not draw, directly or through
a link.

`--copy-to` names its copies `01-name.jpg`, `02-name.jpg` and so on, and adds `-2` to a name that is
taken.

Whatever goes to a file or a pipe is UTF-8. In CSV, text that a spreadsheet could run as a formula
gets an apostrophe before it, also after a semicolon, tab or line break within a name. JSON and
`--null` give exact paths.

## What `search` prints

In a terminal, a table with each hit's confidence and reason, in which weak hits are marked. In a
pipe, one path on each line. If no hit is a good match, a line on stderr says so.

| CSV of | Columns |
| --- | --- |
| `search` | {", ".join(HIT_COLUMNS)} |
| `duplicates` | {", ".join(GROUP_COLUMNS)} |
| `duplicates --against` | The same, then match (the file on the other side) and score |

## Many searches at once

```sh
lookalike search --each new/ --in ~/Pictures -k 3 --csv > matches.csv
find new -name '*.jpg' -print0 | lookalike search --each --in ~/Pictures > matches.jsonl
```

Each example gives one line, `{{"example": PATH, "hits": [...]}}`, or with `--csv` one row for
each hit. Paths on stdin end in a line break or NUL. An example that cannot be read is named on
stderr, and its line has an `error` and no hits; the command fails only if none can be read.
"""


def reference():
    """Give the whole page."""
    group, sections = typer.main.get_command(app), [INTRODUCTION]
    for name, command in group.commands.items():
        context = command.make_context(f"lookalike {name}", [], resilient_parsing=True)
        context.terminal_width = context.max_content_width = 100
        sections.append(f"## {name}\n\n```text\n{command.get_help(context)}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
