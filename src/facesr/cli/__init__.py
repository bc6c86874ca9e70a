"""The `facesr` command. Each subcommand imports what it needs, so that help is instant."""

import argparse
import sys
from pathlib import Path

from facesr.cli import enhance, run
from facesr.errors import exit_on_input_error


def main() -> None:
    parser = argparse.ArgumentParser(
        "facesr", description="Face super-resolution from very few pixels."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "run",
        help="run an experiment",
        usage="facesr run [target ...] [key=value ...] [Snakemake's options]",
        description=run.HELP,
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
            run.run(arguments[1:])
        options = parser.parse_args(arguments)
        if options.command == "enhance":
            enhance.run(options)
        elif options.command == "methods":
            list_methods()
        else:
            from facesr.cli.landmarks import write_landmarks

            write_landmarks(options.dataset, options.output)


def list_methods() -> None:
    from facesr.methods import METHODS

    for name, method in METHODS.items():
        print(f"{name}: {(method.__doc__ or '').splitlines()[0]}")
        for setting, field in method.model_fields.items():
            print(f"    {f'{setting}={field.default}':<23} {field.description}")
