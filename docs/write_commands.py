"""Write docs/commands.md from the commands' own help. `make docs` runs this."""

from pathlib import Path

import typer

from lookalike.cli.main import app

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = """# Commands

`make docs` writes this page from `--help`.

Commands that read a folder first bring its index up to date. Several folders form one collection.
Results go to stdout, and progress and messages to stderr. Nothing prompts. The exit status is 0 on
success, also with skipped files or no hits; 1 on an error; 2 on wrong usage; and 130 after Ctrl-C.

| Variable | Meaning |
| --- | --- |
| `LOOKALIKE_HOME` | The folder of the [store](store.md) |
| `LOOKALIKE_CACHE` | The folder of the prepared [model](model.md) |
| `LOOKALIKE_MODEL`, `LOOKALIKE_DEVICE` | Defaults for `--model` and `--device`, in every command |
"""


def reference():
    group, sections = typer.main.get_command(app), [INTRODUCTION]
    for name, command in group.commands.items():
        context = command.make_context(f"lookalike {name}", [], resilient_parsing=True)
        context.terminal_width = context.max_content_width = 100
        sections.append(f"## {name}\n\n```text\n{command.get_help(context)}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
