"""The `facesr` command. Each subcommand imports what it needs, so that help is instant."""

import argparse
import json
import os
import re
import sys
from pathlib import Path

from facesr.cli import enhance
from facesr.errors import exit_on_input_error

RUN_HELP = """\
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


def main() -> None:
    parser = argparse.ArgumentParser(
        "facesr", description="Face super-resolution from very few pixels."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "run",
        help="run an experiment",
        usage="facesr run [target ...] [key=value ...] [Snakemake's options]",
        description=RUN_HELP,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    enhance.add_options(
        commands.add_parser(
            "enhance",
            help="enlarge a photograph and add detail to its faces",
            usage="facesr enhance PICTURE ... [--eyes X,Y X,Y --mouth X,Y] [-o OUTPUT] [options]",
            description=enhance.HELP,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    )
    commands.add_parser("methods", help="list the methods and their settings")
    landmarks = commands.add_parser("landmarks", help="remake a dataset's landmarks with dlib")
    landmarks.add_argument("dataset", choices=["orl", "lfw", "lfw-small", "fei_london"])
    landmarks.add_argument("-o", "--output", type=Path, required=True, help="the CSV file to write")
    arguments = sys.argv[1:]
    with exit_on_input_error():
        if arguments[:1] == ["run"] and not {"-h", "--help"} & set(arguments):
            os.execv(sys.executable, snakemake_command(arguments[1:]))
        options = parser.parse_args(arguments)
        if options.command == "enhance":
            enhance.run(options)
        elif options.command == "methods":
            list_methods()
        else:
            write_landmarks(options.dataset, options.output)


def workflow_folder() -> Path:
    """Return where the Snakefile is: inside the package in a wheel, above it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]


def snakemake_command(arguments: list[str]) -> list[str]:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    passed, overrides = [], []
    for argument in arguments[:end]:
        if override := re.fullmatch(r"(\w[\w.-]*)=(.*)", argument):
            # Quoted, or Snakemake would guess the type and read 007 as 7.
            value = json.dumps(override[2], ensure_ascii=False)
            overrides.append(f"{override[1].replace('.', '__')}={value}")
        elif argument not in ("--config", "-C"):
            passed.append(argument)
    snakefile = ["--snakefile", str(workflow_folder() / "Snakefile")]
    config = ["--config", *overrides] if overrides else []
    return [sys.executable, "-m", "snakemake", *snakefile, *passed, *arguments[end + 1 :], *config]


def list_methods() -> None:
    from facesr.methods import METHODS

    for name, method in METHODS.items():
        print(f"{name}: {(method.__doc__ or '').splitlines()[0]}")
        for setting, field in method.model_fields.items():
            print(f"    {f'{setting}={field.default}':<23} {field.description}")


def write_landmarks(name: str, output: Path) -> None:
    from facesr.datasets.fei_london import FEILondon
    from facesr.datasets.labelled import write_labels
    from facesr.datasets.lfw import LFW
    from facesr.datasets.orl import ORL
    from facesr.storage import data_folder

    dataset, data = {"orl": ORL(), "fei_london": FEILondon()}.get(name, LFW()), data_folder()
    dataset.obtain(data)
    write_labels(
        output, LFW().label_small_faces(data) if name == "lfw-small" else dataset.label(data)
    )
