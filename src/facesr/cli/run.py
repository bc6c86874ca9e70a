"""`facesr run`: Snakemake, on facesr's workflow."""

import json
import os
import re
from pathlib import Path

HELP = """\
Run the workflow in the current folder, which gets a results/ folder.

  facesr run                                    the quickstart, on the ORL faces
  facesr run experiment=lfw                     the LM-CSS paper's design on LFW
  facesr run method.lmcss.k=50,100,150          a sweep
  facesr run dataset=folder dataset.path=faces  your own pictures
  facesr run add=mine.py                        your own method, metric or recogniser
  facesr run export scales=4                    the faces as PNG, for another program
  facesr run scales=4 outputs.mine=out          that program's results, as one more row
  facesr run verify --cores 2                   a named target, and an option of Snakemake's
  facesr run --logger-facesr-full               Snakemake's full output, and no progress bar
  facesr run clean                              frees what the current results do not need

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


# What a user's own Snakefile includes: every rule but `all`.
WORKFLOW = str(workflow_folder() / "workflow/facesr.smk")


def run(arguments: list[str]) -> None:
    """Run Snakemake in this process, which ends with its status."""
    from snakemake.cli import main

    main(snakemake_arguments(arguments))


def snakemake_arguments(arguments: list[str]) -> list[str]:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    passed, overrides, option = [], [], ""
    for argument in arguments[:end]:
        option = argument if argument.startswith("-") else option
        override = re.fullmatch(r"(\w[\w.-]*)=.*", argument, re.DOTALL)
        if override and (option not in TAKE_PAIRS or _configures(override[1])):
            overrides.append(argument)
        elif argument not in ("--config", "-C"):
            passed.append(argument)
    passed = _with_profile([*passed, *arguments[end + 1 :]])
    if {"-s", "--snakefile"} & {argument.partition("=")[0] for argument in passed}:
        # Unlike facesr's rules, the user's must run again when their code is edited.
        passed = ["--rerun-triggers", "mtime", "input", "params", "code", *passed]
    # As one value, since Snakemake refuses dots in a key, and fails on a value such as #2.
    config = ["--config", f"typed={json.dumps(overrides)}"] if overrides else []
    return [f"--snakefile={workflow_folder() / 'Snakefile'}", *passed, *config]


def _configures(key: str) -> bool:
    defaults = (workflow_folder() / "config/config.yaml").read_text(encoding="utf-8")
    return re.split(r"\.|__", key)[0] in re.findall(r"^(?:  - )?(\w+):", defaults, re.MULTILINE)


def _with_profile(arguments: list[str]) -> list[str]:
    """Name facesr's profile by its file, so that no folder called `default` or `slurm` hides it.

    A profile of the user's own is laid over facesr's default one, key by key.
    """
    arguments = [part for each in arguments for part in re.split("(?<=^--workflow-profile)=", each)]
    name = "default"
    while "--workflow-profile" in arguments[:-1]:
        place = arguments.index("--workflow-profile")
        name, arguments = arguments[place + 1], arguments[:place] + arguments[place + 2 :]
    ours = workflow_folder() / "profiles" / name / "config.yaml"
    folders = (Path(name), Path("profiles", name))
    theirs = [
        file for f in folders for kind in ("profile", "config") for file in f.glob(f"{kind}*.yaml")
    ]
    if name == "none" or (ours.is_file() and all(file.samefile(ours) for file in theirs)):
        return [f"--workflow-profile={name if name == 'none' else ours}", *arguments]
    # Naming a --profile makes Snakemake overlook this variable, unless it is named too.
    beneath = [workflow_folder() / "profiles/default", os.environ.get("SNAKEMAKE_PROFILE")]
    own = theirs[0].parent if theirs else name
    return [*(f"--profile={p}" for p in beneath if p), f"--workflow-profile={own}", *arguments]
