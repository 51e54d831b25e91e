"""A small later pass, in a module that a cluster's workers can import."""

import os

from lookalike import UnreadablePicture
from lookalike.indexing.passes import Pass, Task
from lookalike.pictures.pool import run_in_worker
from lookalike.store.files import Files


class Lengths(Pass):
    """A pass that notes each file's length. It claims *.late, and fails on bitmaps."""

    name, saved = "lengths", None

    @staticmethod
    def claims(name):
        return name.endswith(".late")

    def pending(self, scope):
        files = Files(self.database).all([scope], self.recipe.fingerprints)
        return [Task(x.content, x.path) for x in files if x.content not in self.saved]

    @staticmethod
    def work(path, recipe):
        if path.endswith(".bmp"):
            raise UnreadablePicture("it is a bitmap")
        return run_in_worker(os.stat, path).st_size

    def save(self, content, result):
        self.saved[content] = result

    def save_failure(self, content, reason):
        self.saved[content] = reason

    def erase(self, scope):
        for file in Files(self.database).all([scope], self.recipe.fingerprints):
            self.saved.pop(file.content, None)
