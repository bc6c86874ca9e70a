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
.wide { overflow-x: auto; margin-bottom: 0.8rem }
table { border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums;
        border-block: 2px solid #333 }
th, td { padding: 0.2rem 0.45rem; text-align: left; overflow-wrap: break-word }
th[colspan] { text-align: center }
thead { border-bottom: 1px solid #333 }
tbody tr:nth-child(even) { background: #f4f4f4 }
.figure { text-align: right }
td.figure { white-space: nowrap }
td small { display: block; color: #666; font-size: 0.72rem; line-height: 1.1 }
pre { background: #f4f4f4; padding: 1rem; font-size: 0.8rem; white-space: pre-wrap }
"""


def report_page(
    files: list[Path],
    curves: list[Path],
    record: str,
    name: str,
    items: dict[str, dict[str, str]],
    jobs: dict[str, int],
) -> str:
    """Return the page, which opens with the first figure of upscaled faces.

    `files` has one for each of `items`, which gives its kind, title and caption. `curves` are the
    sweeps' figures, and `record` is the text of config.yaml.
    """
    sections = {
        key: (item["title"], _content(file, item["title"], item["caption"]))
        for (key, item), file in zip(items.items(), files, strict=True)
    }
    faces = [key for key, item in items.items() if item["kind"] == "faces"][:1]
    opening = "".join(_section(key, *sections.pop(key)) for key in faces)
    if curves:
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
    body = "\n".join(_section(key, *section) for key, section in sections.items())
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>facesr: {escape(name)}</title><link rel="icon" href="data:,"><style>{STYLE}</style></head>
<body><h1>facesr: {escape(name)}</h1>
<p class="note">Any faces on this page remain under their dataset's terms.</p>
{opening}
<nav><ul>{links}</ul></nav>
{body}
</body></html>
"""


def _section(key: str, title: str, content: str) -> str:
    return f'<section id="{key}"><h2>{escape(title)}</h2>\n{content}</section>'


def _content(file: Path, title: str, caption: str) -> str:
    if file.suffix == ".html":
        return f'<p class="note">{escape(caption)}</p>{file.read_text(encoding="utf-8")}'
    source = f"data:image/png;base64,{b64encode(file.read_bytes()).decode()}"
    picture = f'<img src="{source}" alt="{escape(title)}">'
    return f"<figure>{picture}<figcaption>{escape(caption)}</figcaption></figure>"
