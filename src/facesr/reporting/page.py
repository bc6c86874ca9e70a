"""An experiment's report as one HTML page that needs no other file."""

from base64 import b64encode
from html import escape
from pathlib import Path

STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 78rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.5rem; font-size: 1.2rem }
nav ul { columns: 22rem; padding-left: 1.2rem }
figure { margin: 1rem 0 }
figcaption, .note { color: #555; font-size: 0.9rem; margin: 0.4rem 0 }
img { max-width: 100% }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums;
        border-block: 2px solid #333 }
th, td { padding: 0.2rem 0.6rem; text-align: left }
th[colspan] { text-align: center }
thead { border-bottom: 1px solid #333 }
tbody tr:nth-child(even) { background: #f4f4f4 }
.figure { text-align: right; white-space: nowrap }
pre { background: #f4f4f4; padding: 1rem; font-size: 0.8rem; white-space: pre-wrap }
"""


def report_page(
    files: list[Path],
    record: str,
    name: str,
    items: dict[str, dict[str, str]],
    jobs: dict[str, int],
) -> str:
    """`files` has one for each of `items`, and then the folder of the sweeps' curves."""
    *made, sweeps = files
    sections = {
        key: (item["title"], _content(file, **item))
        for (key, item), file in zip(items.items(), made, strict=True)
    }
    if curves := sorted(sweeps.glob("*.png")):
        caption = "Each metric against a setting that has several values."
        sections["all-sweeps"] = "Sweeps", "".join(_content(c, c.stem, caption) for c in curves)
    steps = ", ".join(f"{count} of {step}" for step, count in jobs.items())
    sections["run-record"] = (
        "Provenance",
        f"<p>The results come from these jobs of the workflow: {escape(steps)}. Below are the "
        "resolved configuration, every setting, the versions of the software and checksums of the "
        f"data.</p><pre>{escape(record)}</pre>",
    )
    links = "".join(f'<li><a href="#{k}">{escape(t)}</a></li>' for k, (t, _) in sections.items())
    body = "\n".join(
        f'<section id="{key}"><h2>{escape(title)}</h2>\n{content}</section>'
        for key, (title, content) in sections.items()
    )
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>facesr: {escape(name)}</title><link rel="icon" href="data:,"><style>{STYLE}</style></head>
<body><h1>facesr: {escape(name)}</h1>
<p class="note">Any faces on this page remain under their dataset's terms.</p>
<nav><ul>{links}</ul></nav>
{body}
</body></html>
"""


def _content(file: Path, title: str, caption: str) -> str:
    if file.suffix == ".html":
        return f'<p class="note">{escape(caption)}</p>{file.read_text(encoding="utf-8")}'
    source = f"data:image/png;base64,{b64encode(file.read_bytes()).decode()}"
    picture = f'<img src="{source}" alt="{escape(title)}">'
    return f"<figure>{picture}<figcaption>{escape(caption)}</figcaption></figure>"
