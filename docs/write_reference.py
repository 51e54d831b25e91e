"""Write reference.md from the docstrings of the public names. `make docs` runs this."""

import inspect
import re
import textwrap
from annotationlib import Format
from pathlib import Path

import lookalike

HEAD = """\
# Python reference

Every name that `from lookalike import ...` offers. [Python](python.md) shows them at work.
In the examples, `pictures` and `cropped.jpg` are what `make demo` draws.
"""
SECTION = re.compile(
    r"^(Args|Attributes|Returns|Raises|Example):\n((?: {4}.*\n|\n)+)", re.MULTILINE
)
TITLES = {"Args": "Arguments"}


def signature(name, thing):
    """A call with its defaults. The descriptions below it say the types."""
    if not callable(thing) or (inspect.isclass(thing) and issubclass(thing, Exception)):
        return name
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(
            thing, annotation_format=Format.STRING
        ).parameters.values()
        if parameter.name not in ("self", "args", "kwargs")
    ]
    return name + re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(parameters)))


def section(match):
    title, body = match[1], textwrap.dedent(match[2]).strip()
    if title == "Example":
        return f"```pycon\n{body}\n```\n\n"
    body = re.sub(r"\n +", " ", body)
    if title == "Returns":
        return f"Returns: {body}\n\n"
    items = re.sub(r"^([\w, ]+):", lambda x: f"- `{x[1].replace(', ', '`, `')}`:", body, flags=re.M)
    return f"{TITLES.get(title, title)}:\n\n{items}\n\n"


def described(thing):
    return SECTION.sub(section, f"{inspect.getdoc(thing)}\n").strip()


def members(kind):
    """The methods and properties that a class defines itself."""
    for name, member in vars(kind).items():
        is_code = inspect.isfunction(member) or isinstance(member, property)
        if is_code and not name.startswith("_"):
            yield name, member


def entry(name):
    thing = getattr(lookalike, name)
    if isinstance(thing, float):
        return f"## {name}\n\n`{name}` is {thing}."
    if not callable(thing):
        return f"## {name}\n\n`{name}` has the keys {', '.join(f'`{key}`' for key in thing)}."
    parts = [f"## {name}"]
    bases = [x.__name__ for x in getattr(thing, "__bases__", ()) if x.__name__ in lookalike.__all__]
    is_result = hasattr(thing, "as_dict")
    parts.append(f"`{name if is_result else signature(name, thing)}`")
    parts[-1] += "".join(f", a kind of `{base}`" for base in bases)
    parts.append(described(thing))
    for member_name, member in members(thing) if inspect.isclass(thing) else ():
        parts += [f"### {name}.{member_name}", f"`{signature(member_name, member)}`"]
        parts.append(described(member))
    return "\n\n".join(parts)


def reference():
    names = sorted(lookalike.__all__, key=lambda name: (name != "Collection", name.lower()))
    return "\n".join([HEAD, *(f"{entry(name)}\n" for name in names)])


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), encoding="utf-8")
