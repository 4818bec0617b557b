"""The commands `neighbors` and `neighborhoods`."""

import click

from wordbridge.cli import options
from wordbridge.cli.opening import open_direction, typed_word
from wordbridge.cli.options import option
from wordbridge.cli.output import (
    print_json,
    print_table,
)
from wordbridge.store.home import Store


@click.command()
@options.name_argument("lang")
@click.argument("word", type=typed_word)
@option("--space", help="Search every member of this space, and print each word's language too.")
@options.together(options.partner, options.k, options.as_json, options.store)
def neighbors(
    lang: str, word: str, space: str | None, partner: str | None, k: int, as_json: bool, store: Store
) -> None:
    """Print the nearest words of the same language, and their cosines."""
    from wordbridge.translate.catalog import Catalog
    from wordbridge.translate.copied_words import copied_row
    from wordbridge.translate.neighbors import neighbors as nearest_words

    _, vocabulary, found = nearest_words(Catalog(store), lang, word, k, space, partner)
    if copied_row(word, vocabulary) is None:
        click.echo(f"{word}: unknown word", err=True)
    if as_json:
        print_json({"neighbors": found})
        return
    for neighbor in found:
        click.echo("\t".join(filter(None, [neighbor.word, str(neighbor.score), neighbor.lang])))


@click.command()
@options.pair
@click.argument("word", required=False, type=typed_word)
@option("--id", "number", type=int, help="Show this neighbourhood, with its members' translations.")
@options.together(options.retrieval, options.as_json, options.store)
def neighborhoods(
    src: str, tgt: str, word: str | None, number: int | None, retrieval: str | None, as_json: bool, store: Store
) -> None:
    """Print a word's neighbourhoods, strongest first. Without a word, print them all."""
    from wordbridge.translate.copied_words import copied_row
    from wordbridge.translate.exploring import Neighborhoods

    direction = open_direction(store, src, tgt)
    known = Neighborhoods(direction)
    if number is not None:
        members = known.translated(number, retrieval)
        if as_json:
            print_json({"id": number, "words": [one.word for one in members], "members": members})
        else:
            print_table(
                ("member", "translations"),
                ([one.word, ", ".join(entry.word for entry in one.translations)] for one in members),
            )
        return
    if word is None:
        found = [known.one(number) for number in range(len(known))]
    elif (row := copied_row(word, known.words)) is None:
        click.echo(f"{word}: unknown word", err=True)
        found = []
    else:
        found = known.of_word(row)
    if as_json:
        print_json({"neighborhoods": found})
    elif found:
        print_table(("id", "weight", "words"), ([one.id, one.weight, " ".join(one.words)] for one in found))


COMMANDS = [neighbors, neighborhoods]
