"""`facesr run`: Snakemake, on facesr's workflow."""

import json
import re
import sys
from pathlib import Path

HELP = """\
Run the workflow in the current folder, which gets a results/ folder.

  facesr run                                    the quickstart, on the ORL faces
  facesr run experiment=lfw                     the LM-CSS paper's design on LFW
  facesr run method.lmcss.k=50,100,150          a sweep
  facesr run dataset=folder dataset.path=faces  your own pictures
  facesr run add=my_method.py                   your own method, in every table
  facesr run export scales=4                    the faces as PNG, for another program
  facesr run scales=4 outputs.mine=out          that program's results, as one more row
  facesr run verify --cores 2                   a named target, and an option of Snakemake's

Each key=value overrides the configuration. All else, and all after --, goes to Snakemake."""
# After these options of Snakemake's, a key=value is theirs unless the configuration has the key.
TAKE_PAIRS = {
    *("--resources", "--res", "--default-resources", "--default-res", "--set-threads"),
    *("--groups", "--group-components", "--set-resource-scopes", "--consider-ancient", "--batch"),
}


def workflow_folder() -> Path:
    """Return where the Snakefile is: inside the package in a wheel, above it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]


def snakemake_command(arguments: list[str]) -> list[str]:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    passed, overrides, option = [], [], ""
    for argument in arguments[:end]:
        option = argument if argument.startswith("-") else option
        override = re.fullmatch(r"(\w[\w.-]*)=(.*)", argument)
        if override and (option not in TAKE_PAIRS or _configures(override[1])):
            # Quoted, or Snakemake would guess the type and read 007 as 7.
            value = json.dumps(override[2], ensure_ascii=False)
            overrides.append(f"{override[1].replace('.', '__')}={value}")
        elif argument not in ("--config", "-C"):
            passed.append(argument)
    snakefile = ["--snakefile", str(workflow_folder() / "Snakefile")]
    config = ["--config", *overrides] if overrides else []
    return [sys.executable, "-m", "snakemake", *snakefile, *passed, *arguments[end + 1 :], *config]


def _configures(key: str) -> bool:
    defaults = (workflow_folder() / "config/config.yaml").read_text(encoding="utf-8")
    return re.split(r"\.|__", key)[0] in re.findall(r"^(?:  - )?(\w+):", defaults, re.MULTILINE)
