"""Imports one file into the glossaries of several target languages."""

from collections.abc import Sequence
from dataclasses import replace

from wordbridge.errors import InputError
from wordbridge.formats.dictionaries import Reading, read_columns
from wordbridge.formats.dictionaries.reading import Role
from wordbridge.formats.tables import TableFile
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.importing import Imported, ImportOptions, import_file


def import_together(glossaries: Sequence[Glossary], file: TableFile, options: ImportOptions) -> dict[str, Imported]:
    """Imports the file into each glossary, and returns the results by target language.

    The file is first tried on all the glossaries, so a refused file changes none of them.
    """
    targets = [glossary.target for glossary in glossaries]
    readings = dict.fromkeys(targets, options.reading)
    if not options.stop_list:
        readings = readings_by_target(file, glossaries[0].source, targets, options.reading)
    imports = [(glossary, replace(options, reading=readings[glossary.target])) for glossary in glossaries]
    if len(imports) > 1 and not options.dry_run:
        for glossary, own in imports:
            import_file(glossary, file, replace(own, dry_run=True, shown=0))
    return {glossary.target: import_file(glossary, file, own) for glossary, own in imports}


def readings_by_target(file: TableFile, source: str, targets: Sequence[str], reading: Reading) -> dict[str, Reading]:
    """Returns how to read the file for each target. The other targets' terms are passed over, and become no fields."""
    if len(targets) == 1:
        return {targets[0]: reading}
    if "target" in reading.columns.values():
        raise InputError("one column cannot be the target of several languages; name the languages in the header")
    numbers = {
        target: {one.number: one.name for one in read_columns(file, source, target, reading) if one.role == "target"}
        for target in targets
    }
    readings = {}
    for target, own in numbers.items():
        others = [columns for language, columns in numbers.items() if language != target]
        if own and own in others:
            raise InputError(f"{file.name}: nothing shows which column has {target}; name the languages in the header")
        passed: dict[str, Role] = {str(one): "ignored" for columns in others for one in columns if one not in own}
        readings[target] = replace(reading, columns={**reading.columns, **passed})
    return readings
