"""Rebuild the starter models: python -m modeling.starters ../shared/data/iclr2018 --work DIR"""

import argparse
import sys
from pathlib import Path

from corpus.errors import InputError
from modeling.cards import CLASSIFIER, TAGGER
from modeling.commands._console import Meter, write_lines
from modeling.errors import ModelError
from modeling.starters._recipe import Recipe
from modeling.tables import pair_table, tag_table


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m modeling.starters", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the ICLR 2018 papers and pairs")
    parser.add_argument(
        "--work",
        type=Path,
        required=True,
        metavar="DIR",
        help="for the teachers; a second run reuses the answers that it finds here",
    )
    parser.add_argument(
        "--output",
        type=Path,
        default=Path(__file__).parent,
        metavar="DIR",
        help="default: replace the package's own starters",
    )
    arguments = parser.parse_args()
    recipe = Recipe(data=arguments.data, work=arguments.work, progress=Meter().step)
    try:
        write_lines([tag_table(recipe.tagger(arguments.output / TAGGER).scores)])
        write_lines([pair_table(recipe.classifier(arguments.output / CLASSIFIER).scores)])
    except (InputError, ModelError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
