"""A whole alignment: gather, link, fit, judge and publish."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from wordbridge.compute.device import choose_device, explaining_gpu_errors
from wordbridge.errors import ConflictError
from wordbridge.fitting.multilingual.members import others_of, space_rankers
from wordbridge.fitting.profiles import SPACE
from wordbridge.fitting.seeds.folds import oriented
from wordbridge.flows.aligning import judging
from wordbridge.flows.aligning.gathering import gather, keep_dictionaries
from wordbridge.flows.aligning.linking import Linking, link
from wordbridge.flows.aligning.membership import Alignment, members_after
from wordbridge.flows.aligning.participants import Participants
from wordbridge.flows.aligning.texts import PairTexts
from wordbridge.flows.aligning.version_comparison import compare_with_served
from wordbridge.flows.machine import Machine
from wordbridge.flows.publishing import failed_run_error
from wordbridge.flows.training.version_comparison import not_served_error
from wordbridge.flows.training.writing import write_space, write_words
from wordbridge.model.pair_model import DirectionRankers
from wordbridge.model.storing import write_member
from wordbridge.progress import Noting, Progress
from wordbridge.settings import Settings
from wordbridge.store.bundle import Bundle, write_bundle
from wordbridge.store.files import link_folder, save_array
from wordbridge.store.home import Store
from wordbridge.store.manifests import Member, SpaceManifest
from wordbridge.store.migrations.versions import read_held_out
from wordbridge.store.shelf import Version, seal
from wordbridge.store.side import RANKERS, SPACE_HELD_OUT, TABLE, SideFiles


@explaining_gpu_errors()
def align(store: Store, run: Alignment, machine: Machine, progress: Progress) -> Version:
    """Aligns the languages, and publishes the new version of their space.

    Members keep their files, and so their vectors, unless the run refits.
    """
    progress, shelf = Noting(progress), store.space_shelf(run.name)
    names = members_after(store, run.name, run.languages, [(source, target) for source, target, _ in run.dictionaries])
    served = shelf.current()
    if served:
        served.verify()
    staying = {one.language: one for one in SpaceManifest.of(served).members} if served and not run.refit else {}
    if served and len(staying) == len(names) and not run.dictionaries:
        progress.note(f"All of them are in {run.name} already, so nothing changed.")
        progress.advise("--refit moves their maps.")
        return served
    fixed = {name: SideFiles(served.folder / name) for name in staying} if served else {}
    with store.staging() as folder:
        texts = PairTexts(store, names, folder.parent, progress)
        moving = {name: texts.language(name) for name in names if name not in staying}
        words = {name: fixed[name].words if name in fixed else moving[name].words for name in names}
        dictionaries = gather(store, words, run.dictionaries, served, moving, progress, texts)
        for name, files in fixed.items():
            link_folder(files.folder, folder / name)
        torch.manual_seed(0)
        participants = Participants.open(
            store, moving, fixed, folder, choose_device(machine.device, progress), progress
        )
        rankers = Bundle(served.folder / RANKERS).read(DirectionRankers, {}) if served and fixed else space_rankers()
        members, linking = list(staying.values()), link(participants, dictionaries)
        results = read_held_out(served.folder / SPACE_HELD_OUT) if served and fixed else {}
        keep_dictionaries(folder, dictionaries, linking.withheld_pairs, progress)
        if moving:
            rankers, joined, outcomes = _join(store, participants, linking, rankers, run, folder)
            members += joined
            results |= {one.word: one.rank == 1 for own in outcomes.values() for one in own}
        else:
            progress.note("No map was moved. The dictionaries are answered, but not learned from.")
            progress.advise("--refit learns from them.")
        write_bundle(folder / RANKERS, rankers, {})
        (folder / SPACE_HELD_OUT).write_text(json.dumps(results))
        comparison = compare_with_served(shelf, members, results) if run.refit else None
        if comparison:
            progress.note(comparison.summary)
        learned_from = texts.used.union(SpaceManifest.of(served).learned_from if served and fixed else ())
        SpaceManifest(
            learned_from=sorted(learned_from),
            made_by=run.made_by,
            dimensions=participants.dimensions,
            members=members,
            notes=progress.notes,
        ).write_into(folder)
        seal(folder)
        with store.lock():
            are_there = texts.are_still_held() and all(one.version.folder.exists() for one in moving.values())
            if shelf.current() != served or not are_there:
                raise ConflictError("the space, or one of its languages, was changed during the run; align again")
            members_after(store, run.name, names, [])
            if comparison and comparison.worse and run.if_better and not run.force:
                raise not_served_error(shelf.keep(folder), run.name, comparison)
            return shelf.publish(folder)


def _join(
    store: Store, participants: Participants, linking: Linking, rankers: DirectionRankers, run: Alignment, folder: Path
) -> tuple[DirectionRankers, list[Member], judging.OutcomesByLanguage]:
    """Fits, judges and writes the moving languages. Returns the rankers, those members, and their outcomes."""
    ranker, outcomes = judging.cross_validate(
        participants, linking, rankers.words, may_train_ranker=not participants.fixed
    )
    matrices = judging.fit_matrices(participants, linking, linking.trusted)
    verdicts = {
        name: judging.judge_language(name, participants, linking, outcomes, matrices) for name in participants.moving
    }
    failures = [f"{name}: {' '.join(one.reasons)}" for name, (one, _) in verdicts.items() if one.status == "failed"]
    if failures and not run.force:
        raise failed_run_error(failures)
    (sides, embeddings), members = participants.placed(matrices), []
    for name, features in participants.moving.items():
        own, language, side = folder / name, features.normalized.language, sides[name]
        pairs = [oriented(rows, ends.index(name)).cpu().numpy() for ends, rows in linking.given.items() if name in ends]
        seeds = np.concatenate([np.empty((0, 2), np.int64), *pairs])
        write_words(own, language, side, seeds)
        others, r_terms = torch.cat(others_of(embeddings, name)), embeddings[name].new_tensor(side.hubness)
        write_space(own, embeddings[name], others, r_terms, Settings().pivots, participants.progress)
        save_array(own / TABLE, np.empty((0, SPACE.answers, 4), np.int32))
        write_member(own, side)
        verdict, p_at_1 = verdicts[name]
        members.append(
            Member(
                language=name,
                language_version=language.version.id if language.is_in(store) else None,
                words=len(language.words),
                seed_pairs=len(seeds),
                p_at_1=p_at_1,
                verdict=verdict,
            )
        )
    return replace(rankers, words=ranker), members, outcomes
