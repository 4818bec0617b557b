"""The mean cosine between different words among a neighbourhood's first ten, in the normalised source space."""

import argparse

import torch

from wordbridge.fitting.language.normalization import Normalized
from wordbridge.settings import Settings
from wordbridge.store.home import Store
from wordbridge.store.language import Language
from wordbridge.store.manifests import PairManifest
from wordbridge.store.side import SideFiles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("src")
    parser.add_argument("tgt")
    args, store = parser.parse_args(), Store()
    version = store.pair(args.src, args.tgt)
    language = Language(store.language(PairManifest.of(version).source.language))
    vectors = Normalized(language, Settings().normalize, [], torch.device("cpu")).working_vectors()
    members = vectors[torch.tensor(SideFiles(version.folder / "source").members[:, :10])]
    print(f"{(((members @ members.mT).sum((1, 2)) - 10) / 90).mean():.3f}")


if __name__ == "__main__":
    main()
