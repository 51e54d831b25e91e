"""Duplicates by imagededup's pHash, with its defaults. Prints one pair of paths a line, tabbed.

phash.py FOLDER

It needs `pip install --no-deps imagededup`, and PyWavelets, scikit-learn, matplotlib and tqdm.
"""

import os
import sys
from types import SimpleNamespace

if __name__ == "__main__":
    # Its neural method would load torch and torchvision, which pHash has no use for.
    sys.modules["imagededup.methods.cnn"] = SimpleNamespace(CNN=None)
    sys.modules["imagededup.utils.models"] = SimpleNamespace(CustomModel=None)
    from imagededup.methods import PHash

    folder = sys.argv[1]
    for name, others in PHash(verbose=False).find_duplicates(folder, recursive=True).items():
        for other in others:
            print(os.path.join(folder, name), os.path.join(folder, other), sep="\t")
